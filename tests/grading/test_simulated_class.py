from collections import defaultdict

from simulation import BEHAVIOURS, simulate
from support import SEED, THREE, read_csv, write_csv

import quizgen


def test_a_class_of_300_gets_the_marks_and_diagnoses_it_should(tmp_path):
    out = quizgen.generate(
        [*THREE, "different-samples"], students=300, seed=SEED, out=tmp_path, formats=["html"]
    ).directory
    simulation = simulate(out, 1)
    graded = quizgen.grade(out, write_csv(tmp_path / "answers.csv", simulation.rows))
    listed = defaultdict(set)
    for item in graded.review:
        listed[item.student].add(item.reason)
    mistakes = {
        (row["student"], row["part"]): row["mistake"].split(" | ") for row in read_csv(graded.directory / "marks.csv")
    }

    assert {expected.behaviour for expected in simulation.students.values()} == set(BEHAVIOURS)
    assert len({expected.mistake for expected in simulation.students.values()}) > 30
    for student, expected in simulation.students.items():
        if expected.points is None:
            assert student not in graded.sheets
        else:
            assert expected.points <= graded.sheets[student].points <= expected.points + expected.luck, expected
        if expected.mistake:
            assert expected.mistake in mistakes[student, expected.part]
        if expected.typed_id:
            assert (listed[expected.typed_id], listed[student]) == ({"unknown id"}, {"no submission"})
        else:
            reason = "resembles another sheet" if expected.source else expected.review
            assert listed[student] - {"unreadable"} == {reason} - {""}, expected
