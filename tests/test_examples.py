import pytest
from support import ROOT, read_csv

import quizgen


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.toml")), ids=lambda path: path.name)
def test_each_ready_set_generates_and_its_key_scores_full_marks(path, tmp_path):
    quizgen.generate(path, students=2, out=tmp_path)
    graded = quizgen.grade(tmp_path, tmp_path / "instructor/key.csv")
    assert [sheet.points for sheet in graded.sheets.values()] == [graded.out_of] * 2


def test_the_lesson_has_the_reference_values(tmp_path):
    quizgen.generate(ROOT / "examples/lesson.toml", students=1, out=tmp_path)
    keys = [row["exact"].strip() for row in read_csv(tmp_path / "instructor/key.csv")]
    assert " ".join(keys) == "7/10 39/50 53/80 251/350 b 1/2 31/60 9/20 161/480 a 2 8 5/8 67/72 1/3 c"
    assert not any(result.faults for result in quizgen.verify(bank=ROOT / "examples/lesson", draws=2))
