"""A set file's `[notation]`."""

import gzip
import re
import shutil
from base64 import b64decode

import pytest
from support import ROOT, SEED, key_of, page, texts_in, write_csv

import quizgen
from quizgen.authoring.bank import Bank
from quizgen.exports.formats import FORMATS
from quizgen.practice.drills import find_drills
from quizgen.problem.model import Equation, Table, Text
from quizgen.problem.renaming import Renaming
from quizgen.record.record import Record

NOTATION = '[notation]\nRSS = "SSE"\nSST = "SSTO"\nr = "p"\n'
LAB = f"""[[problems]]\ndata = '{ROOT / "examples/flats.csv"}'\nformulas = ["rent ~ area", "rent ~ area + age"]\n"""
CODE = re.compile(r"```.*?```|<pre.*?</pre>|<script.*?</script>|<style.*?</style>|[A-Za-z0-9+/]{60,}", re.DOTALL)
TEX = re.compile(r"(?<!\w)\$\$?([^$]+)\$|\\\((.*?)\\\)")


def old_symbols(text):
    text = CODE.sub("", text).replace("\\$", "")
    maths = " ".join(map("".join, TEX.findall(text)))
    return re.findall(r"(?:\b(?:RSS|SST)s?(?![A-Za-z])|>r</mi>|𝑟).{0,20}", text) + re.findall(
        r"(?<![A-Za-z\\])r(?![A-Za-z]).{0,20}", maths
    )


def set_file(folder, *templates, notation=NOTATION, more=""):
    problems = "".join(f'[[problems]]\ntemplate = "{template}"\n' for template in templates)
    (folder / "set.toml").write_text(notation + problems + more, encoding="utf-8")
    return folder / "set.toml"


@pytest.mark.parametrize(
    ("usual", "own"),
    [
        ("An RSS, an **SST** and two RSSs; PRESS stays.", "An SSE, a **TSS** and two SSEs; PRESS stays."),
        (r"an $\mathrm{SST}_1$ of an $r \times 2r$", r"a $\mathrm{TSS}_1$ of a $p \times 2p$"),
        (
            r"$\frac{r_{1}}{R} \mathrm{error} \right) \text{its RSS}$",
            r"$\frac{p_{1}}{R} \mathrm{error} \right) \text{its SSE}$",
        ),
        ("Model A RSS; an r in prose; `RSS`\n```r\nRSS\n```", "Model A SSE; an r in prose; `RSS`\n```r\nRSS\n```"),
    ],
)
def test_symbols_change_in_prose_and_maths_but_not_in_code(usual, own):
    assert Renaming({"RSS": "SSE", "SST": "TSS", "r": "p"}).block(Text(usual)) == Text(own)


def test_symbols_can_be_exchanged_and_a_users_table_stays():
    renaming = Renaming({"r": "n", "n": "rank"})
    assert renaming.block(Equation(("n - r",))) == Equation((r"\mathrm{rank} - n",))
    data = Table(("$r$",), (("$n$",),), "l", literal=True)
    assert renaming.block(data) == data


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('rss = "SSE"', "notation: there is no symbol 'rss' to rename. Did you mean 'RSS'"),
        ('r = "k+1"', "A symbol is up to ten letters"),
        ("r = 2", "notation: expected text in quotes"),
        ('r = "n"', 'r is to be written "n", but same-sample has n for something else'),
        ('RSS = "SS"\nSST = "SS"', 'RSS is to be written "SS", but so is SST'),
    ],
)
def test_a_notation_that_cannot_work_is_refused(tmp_path, line, message):
    with pytest.raises(quizgen.QuizgenError, match=message):
        quizgen.preview_set(set_file(tmp_path, "same-sample", notation=f"[notation]\n{line}\n"))


@pytest.fixture(scope="module")
def whole_bank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notation")
    path = set_file(folder, *Bank().ids, more=LAB)
    return path, quizgen.generate(path, students=2, seed=SEED, out=folder / "set").directory


def test_no_page_feedback_or_report_has_an_old_symbol(whole_bank, tmp_path):
    _, out = whole_bank
    key = key_of(out)
    mixed = key["s001"] | dict(list(key["s002"].items())[::2])
    quizgen.grade(out, write_csv(tmp_path / "a.csv", [["student", *mixed], ["s001", *mixed.values()]]))
    quizgen.regrade(out)
    assert not (out / "instructor/earlier-keys").exists()
    texts = list(texts_in(out))
    assert sum("SSTO" in text for text in texts) >= 9
    assert [found for text in texts for found in old_symbols(text)] == []


@pytest.mark.parametrize("to", FORMATS)
def test_no_export_has_an_old_symbol(whole_bank, tmp_path, to):
    if to == "pdf" and not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    quizgen.export(whole_bank[1], to, out=tmp_path, variants=1)
    text = "\n".join(texts_in(tmp_path))
    assert "SSTO" in text and old_symbols(text) == []


def test_no_case_hint_or_known_mistake_has_an_old_symbol(whole_bank):
    for drill in find_drills(whole_bank[0], None, SEED):
        for number, case in enumerate(drill.template.cases):
            problem, hints = drill.exercise(number, case)
            blocks = [block for hint in hints.values() for block in hint]
            said = [block.markdown if isinstance(block, Text) else f"${block.pieces[0]}$" for block in blocks]
            solution = page(problem, solution=True)
            assert old_symbols("\n".join([drill.template.title, *said, *problem.notes.values(), solution])) == []


def test_practice_and_preview_take_a_set_file(tmp_path, run):
    path = set_file(tmp_path, "same-sample", more='parts = ["a", "c"]\n' + LAB)
    html = quizgen.practice_page(tmp_path / "p.html", path, variants=1).read_text(encoding="utf-8")
    (pack,) = re.findall(r"H4sI[A-Za-z0-9+/=]+", html)
    shown = run("preview", path, "--seed", SEED).stdout
    for text in (gzip.decompress(b64decode(pack)).decode(), shown):
        assert "SSTO" in text and old_symbols(text) == []
    assert re.findall(r"^1\w\.", shown, re.MULTILINE) == ["1a.", "1b."] and "Key:" not in shown
    out = quizgen.generate(path, students=1, seed=SEED, out=tmp_path / "set").directory
    assert quizgen.preview_set(path, seed=SEED)[0].render("md", solution=False) == (out / "students/s001.md").read_text(
        encoding="utf-8"
    )
    assert f"Key: {key_of(out)['s001']['1b']}" in run("preview", path, "--seed", SEED, "--solution").stdout


def test_a_newcomer_has_the_notation_and_it_cannot_change(tmp_path):
    for students in (1, 2):
        added = quizgen.generate(set_file(tmp_path, "same-sample"), students=students, out=tmp_path / "set")
    record = Record(added.directory)
    assert not added.warnings and record.problems(0) != record.problems(1) and "SSTO" in str(record.problems(1))
    with pytest.raises(quizgen.QuizgenError, match="a set with other notation"):
        quizgen.generate(set_file(tmp_path, "same-sample", notation=""), students=2, out=tmp_path / "set")
