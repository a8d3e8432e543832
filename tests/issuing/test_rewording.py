"""`regrade` after a template's words have changed."""

import pytest
from support import SEED, THREE, key_of, snapshot

import quizgen
from quizgen.authoring import template
from quizgen.authoring.bank import Bank
from quizgen.record.record import Record

FAULTY = """
from quizgen.authoring import Option, greatest, template

@template("plot")
def plot(p):
    width, height = p.given("w", p.integer(11, 40)), p.given("h", p.integer(41, 99))
    sides = p.count("sides", 1)
    p.say(f"A plot is {width} m wide and {height} m long.")
    p.table(["Gate", "Width"], [("north", p.integer(2, 9))])
    p.step("P", sides * (width + height)).ask("Find its perimeter.")
    options = [Option("The width"), Option("The length"), Option("Neither")]
    p.choose("Which is greater?", options, by=greatest(width, height), shuffle=False)
"""
FIX = ('"sides", 1', '"sides", 2')
REORDER = [
    ('"The width"), Option("The length"', '"The length"), Option("The width"'),
    ("(width, height)", "(height, width)"),
]


@pytest.fixture
def edited(tmp_path):
    """Issues the faulty template, edits it, and gives the set's folder."""

    def edit(*changes):
        (bank := tmp_path / "bank").mkdir()
        (bank / "plot.py").write_text(text := FAULTY)
        quizgen.generate(["plot"], students=5, seed=1, bank=bank, out=tmp_path / "set", formats=["md"])
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        (bank / "plot.py").write_text(text + "\n")
        return tmp_path / "set"

    return edit


def problems(out):
    record = Record(out)
    return [record.problems(position)[0] for position in range(len(record.students))]


def as_asked(out):
    return [(problem.statement, [part.as_asked() for part in problem.parts]) for problem in problems(out)]


def not_renewed(result):
    return [item for item in result.review if item.reason == "key not renewed"]


@pytest.mark.parametrize(
    ("changes", "shown"),
    [
        ([("m wide and", "m wide, and")], "[wide -> wide,] and"),
        ([("its perimeter", "the length of its fence")], "In part a: Find"),
        ([('"Gate"', '"Entrance"')], "[Gate -> Entrance]"),
        ([('"The length"', '"Its length"')], "In part b, an option: [The length -> Its length]"),
        (REORDER, "the options are in another order"),
    ],
)
def test_a_new_key_under_other_words_waits_to_be_accepted(run, edited, changes, shown):
    out = edited(FIX, *changes)
    key, asked, sheets = key_of(out), as_asked(out), snapshot(out / "students")
    printed = run("regrade", out).stdout
    assert printed.count(shown) == printed.count("--accept-wording 1") == 1
    assert "new key on 5 sheets" in printed and "key not renewed: 1" in printed
    assert key_of(out) == key

    assert "New keys: 1a (5 sheets)." in run("regrade", out, "--accept-wording", 1).stdout
    for problem in problems(out):
        width, height = (int(problem.steps[name].value) for name in "wh")
        assert [part.exact for part in problem.parts] == [str(2 * (width + height)), "b"]
        assert problem.parts[1].outcomes[int(problem.steps[problem.parts[1].step].value)] == "b"
    assert (as_asked(out), snapshot(out / "students")) == (asked, sheets)

    record = (out / "instructor/set.jsonl").read_bytes()
    assert not_renewed(quizgen.regrade(out)) == []
    assert (out / "instructor/set.jsonl").read_bytes() == record


@pytest.mark.parametrize("changes", [[("m wide and", "m wide, and")], REORDER])
def test_other_words_alone_need_no_decision(edited, changes):
    result = quizgen.regrade(edited(*changes))
    assert (result.new_keys, not_renewed(result), result.notes) == ({}, [], ())


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ([("integer(11, 40)", "integer(12, 41)")], "other numbers or data"),
        ([("integer(2, 9)", "integer(3, 10)")], "other numbers or data"),
        ([(', Option("Neither")', "")], "other parts"),
        ([("shuffle=False", "shuffle=True")], "draws more numbers"),
        ([("p.say", "p.sya")], "plot.py, line 8"),
        (
            [REORDER[1], (REORDER[0][0], '"Neither"), Option("Width"'), ('Option("Neither")]', 'Option("Length")]')],
            "both",
        ),
    ],
)
def test_another_question_gives_no_key_even_if_accepted(edited, changes, cause):
    out = edited(FIX, *changes)
    result = quizgen.regrade(out, accept_wording=[1])
    (item,) = not_renewed(result)
    assert "Problem 1 stays as issued on every sheet." in item.detail and cause in item.detail
    assert (result.new_keys, result.notes) == ({}, (item.detail,))


def test_only_a_problem_of_the_set_can_be_accepted(edited):
    with pytest.raises(quizgen.QuizgenError, match="this set has 1 problem"):
        quizgen.regrade(edited(), accept_wording=[2])


def test_rewritten_built_in_templates_take_one_line(tmp_path, monkeypatch):
    def rewritten(bank, id):
        other = template(id, cases=find(bank, id).cases)(lambda p: p.step("a", p.count("n", 5) + 1).ask("Add 1."))
        vars(other)["source"] = "built-in:other.py@0"
        return other

    issued = quizgen.generate(THREE, students=3, seed=SEED, out=tmp_path).directory
    find, before = Bank.find, (issued / "instructor/set.jsonl").read_bytes()
    monkeypatch.setattr(Bank, "find", rewritten)
    result = quizgen.regrade(issued)
    (note,) = result.notes
    assert note.startswith("Older built-in templates made problems 1, 2 and 3,")
    assert not_renewed(result) == []
    assert (issued / "instructor/set.jsonl").read_bytes() == before
