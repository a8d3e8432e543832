"""A set that the first release issued with wrong keys. Its keys are checked here from the printed numbers alone."""

import re
import shutil

import numpy as np
import pytest
from support import ROOT, key_of, page, totals, write_csv

import quizgen
from quizgen.authoring.template import Template
from quizgen.errors import TemplateError
from quizgen.problem.model import Table, Text
from quizgen.record.record import Record


@pytest.fixture
def stored(tmp_path, monkeypatch):
    def cannot_replay(*_):
        raise TemplateError("It has been rewritten.")

    monkeypatch.setattr(Template, "replay", cannot_replay)
    return shutil.copytree(ROOT / "tests/data/stored-errata-1", tmp_path / "set")


def sheets(out):
    record = Record(out)
    return {student.id: record.problems(position) for position, student in enumerate(record.students)}


def rows_of(problem):
    return next(block for block in problem.statement if isinstance(block, Table)).rows


def right_option(part):
    (option,) = [option for option in part.options if option.right]
    assert (part.answer, part.exact, option.mistakes) == (option.letter, option.letter, ())
    return option.text


def ranking(problem):
    """Adjusted R² on the shared cases, if the dropped cases had no residual at all."""
    subset, whole = sorted([(*map(float, row[2:]), row[0]) for row in rows_of(problem)])
    n, _, sst, *_ = subset
    known, at_least = (1 - (rss / (n - rank)) / (sst / (n - 1)) for _, rank, _, rss, _ in (subset, whole))
    return f"Model {whole[-1]}" if at_least > known else "Neither: these summaries cannot rank the models"


def can_exchange_lower_rss(problem):
    """Builds the response with this R² that lies closest to the new codes, and fits it."""
    text = " ".join(block.markdown for block in problem.statement if isinstance(block, Text))
    rss, sst = (float(re.search(rf"{name}}} = (\d+)", text)[1]) for name in ("RSS", "SST"))
    counts = [int(count) for _, count in rows_of(problem)]
    old, new = (np.repeat(codes[: len(counts)], counts) for codes in ([1, 2, 3, 4, 5], [2, 1, 3, 4, 5]))
    along, across = old - old.mean(), new - np.polyval(np.polyfit(old, new, 1), old)
    along, across = along * (sst - rss) ** 0.5 / np.linalg.norm(along), across * rss**0.5 / np.linalg.norm(across)
    lowest = min(np.polyfit(new, along + sign * across, 1, full=True)[1][0] for sign in (1, -1))
    return lowest < rss or "numerical column" in text


def test_the_wrong_keys_are_put_right_and_nothing_else_changes(stored):
    before = sheets(stored)
    result = quizgen.regrade(stored)
    assert result.new_keys == {"1c": 4, "2f": 2}
    assert {item.reason for item in result.review} == {"no submission"}
    for student, (samples, codes) in sheets(stored).items():
        assert right_option(samples.parts[2]) == ranking(samples)
        if "exchanged" in codes.parts[4].lead[0].markdown:
            either = can_exchange_lower_rss(codes)
            assert ("either" if either else "higher, but not lower") in right_option(codes.parts[5])
        for old, new in zip(before[student], (samples, codes), strict=True):
            assert page(old) == page(new)
            if [part.answer for part in old.parts] == [part.answer for part in new.parts]:
                assert old == new
            else:
                assert not re.search("either model could|only a refit", page(new, solution=True))
    record = (stored / "instructor/set.jsonl").read_bytes()
    assert quizgen.regrade(stored).new_keys == {}
    assert (stored / "instructor/set.jsonl").read_bytes() == record


def test_the_right_answer_gains_and_the_old_key_loses_nothing(stored, tmp_path):
    corrected = quizgen.regrade(shutil.copytree(stored, tmp_path / "copy")).directory.parent.parent
    right, issued = key_of(corrected), sheets(stored)
    rows = [[student, samples.parts[2].answer, right[student]["2f"]] for student, (samples, _) in issued.items()]
    before = totals(quizgen.grade(stored, write_csv(tmp_path / "a.csv", [["student", "1c", "2f"], *rows])))
    after = totals(quizgen.regrade(stored))
    for student, (samples, codes) in issued.items():
        lost, gained = right[student]["1c"] != samples.parts[2].answer, right[student]["2f"] != codes.parts[5].answer
        assert (before[student], after[student]) == (2 - gained, 2 - (lost and gained))
    assert after != before
