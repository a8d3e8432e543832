import re
import shutil
import subprocess
from fractions import Fraction

import pandas
import pytest
from statsmodels.formula.api import ols
from support import ROOT, SEED, key_of, snapshot

import quizgen
from quizgen.sets.record import Record

FAMILIES = {
    "same-sample": ("rent ~ area", "rent ~ log(area) + heating*garden + I(garden^2)"),
    "rank-deficient": ("rent ~ area + rooms + factor(rooms)", "rent ~ log(area) + log(I(3*area))"),
    "missing-cases": ("rent ~ area", "rent ~ area + age"),
    "transformed-response": ("rent ~ area + age", "log(rent) ~ area + age"),
}


def generated(tmp_path, formulas, data=ROOT / "examples/flats.csv", **options):
    spec = quizgen.SetSpec((quizgen.ProblemSpec(data=str(data), formulas=formulas, **options),))
    return quizgen.generate(spec, students=4, seed=SEED, out=tmp_path / "set").directory


def run_python(code, capsys):
    exec(code, {})
    return capsys.readouterr().out


def run_r(code, _):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    return subprocess.run(["Rscript", "-e", code], capture_output=True, text=True, check=True).stdout


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("language", "run_code"), [("python", run_python), ("r", run_r)])
def test_the_printed_code_gives_the_keys_from_the_file_issued(
    tmp_path, monkeypatch, capsys, family, language, run_code
):
    out = generated(tmp_path, FAMILIES[family])
    monkeypatch.chdir(tmp_path)
    for student, (problem,) in Record(out).sheets():
        assert problem.case == family
        shutil.copy(out / f"students/{student.id}.problem1.csv", "data.csv")
        solution = (out / f"instructor/solutions/{student.id}.md").read_text(encoding="utf-8")
        printed = run_code(re.search(rf"```{language}\n(.*?)```", solution, re.DOTALL)[1], capsys)
        expected = {}
        for i, line in enumerate(printed.splitlines(), 1):
            names = ("r", "SST", "RSS", "df", "R2", "adj")
            expected |= {f"{name}_{i}": float(value) for name, value in zip(names, line.split(), strict=True)}
        expected["SST"] = expected["SST_1"]
        asked = [part for part in problem.parts if part.step in expected]
        assert len(asked) >= 7
        for part in asked:
            assert float(part.answer) == pytest.approx(expected[part.step], abs=0.51 * 10**-part.places)
    assert len({tuple(key.values()) for key in key_of(out).values()}) == 4


@pytest.mark.parametrize(
    ("doses", "df"),
    [(("0,5", "1,5", "2,5", "3,5"), 20), (("1", "1.0", "2", "03"), 21), (("1", "2", "many", "none"), 20)],
)
def test_a_factor_of_numbers_has_the_levels_that_a_students_software_finds(tmp_path, doses, df):
    rows = [f"{i * i % 17 + i};{i % 7};{doses[i % 4]}" for i in range(24)]
    (tmp_path / "d.csv").write_text("\n".join(["y;x;dose", *rows]))
    simple = "y ~ x" if "many" in doses else "y ~ dose"
    out = generated(tmp_path, (simple, "y ~ factor(dose)"), tmp_path / "d.csv", rows=24)
    issued = pandas.read_csv(out / "students/s001.problem1.csv")
    fits = [ols(formula, issued).fit() for formula in (simple, "y ~ C(dose)")]
    keys = {part.step: float(Fraction(part.exact)) for part in Record(out).problems(0)[0].parts if not part.options}
    assert [keys["df_1"], keys["df_2"]] == [fit.df_resid for fit in fits] == [22, df]
    assert [keys["RSS_1"], keys["RSS_2"]] == pytest.approx([fit.ssr for fit in fits])


@pytest.mark.parametrize("family", FAMILIES)
def test_grading_and_regrading_need_only_the_record(tmp_path, family):
    data = shutil.copy(ROOT / "examples/flats.csv", tmp_path)
    out = generated(tmp_path, FAMILIES[family], data)
    (tmp_path / "flats.csv").unlink()
    graded = quizgen.grade(out, out / "instructor/key.csv")
    assert {sheet.points for sheet in graded.sheets.values()} == {graded.out_of}
    record = (out / "instructor/set.jsonl").read_bytes()
    assert [item for item in quizgen.regrade(out).review if item.reason != "no submission"] == []
    assert (out / "instructor/set.jsonl").read_bytes() == record


def test_the_instructors_text_stays_text_and_unused_columns_stay_private(tmp_path):
    rows = [f'{i * i % 17},{i},"{("<b>$a$", "=1|2,3")[i % 2]}",secret' for i in range(12)]
    (tmp_path / "d.csv").write_text("\n".join(["my <y>,class,kind,name", *rows]))
    out = generated(tmp_path, ("`my <y>` ~ class", "`my <y>` ~ kind"), tmp_path / "d.csv", about="<i>$5</i>")
    assert not any(
        b"secret" in data or b"<b>$a" in data for name, data in snapshot(out).items() if name.endswith("html")
    )
    sheet = (out / "students/s001.html").read_text(encoding="utf-8")
    assert all(text in sheet for text in ("&lt;b&gt;$a$", "&lt;i&gt;$5", "my_y ~ class_"))
    assert '"\'=1|2,3"' in (out / "students/s001.problem1.csv").read_text()


@pytest.mark.parametrize(
    ("formulas", "options", "message"),
    [
        (("rent ~ area",), {}, "from 2 to 4 formulas"),
        (("rent ~ area", "rent ~ area - 1"), {}, "no intercept"),
        (("rent ~ area", "rent ~ area + age - age"), {}, "names age but has no term for it"),
        (FAMILIES["same-sample"], {"rows": 500}, "must be from 11 to 80"),
        (FAMILIES["same-sample"], {"template": "same-sample"}, "either template"),
    ],
)
def test_bad_problems(tmp_path, formulas, options, message):
    with pytest.raises(quizgen.QuizgenError, match=message):
        generated(tmp_path, formulas, **options)
