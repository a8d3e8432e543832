"""Choices as students type them and as forms record them."""

import random
from string import ascii_lowercase

import pytest
from support import THREE, drawn

from quizgen.problem.model import Option, options_of
from quizgen.problem.plain import plain_text
from quizgen.reading.choices import read_choice
from quizgen.reading.reader import Unreadable


def options(*texts):
    return [Option(letter, text) for letter, text in zip(ascii_lowercase, texts, strict=False)]


MODELS = options("Model 1", "Model 2", "Neither: they tie")
FAIR = options("No: the models are nested, but their cases differ.", "Yes: same cases.", "No: neither is nested.")
CLAIMS = options(
    "It has the smaller residual mean square.",
    "A larger model wins, and RSS falls.",
    "If the ranks are equal, then it also has the higher $R^2$.",
    r"$R^2_{\mathrm{adj}} \lt 0$",
    r"$R^2_{\mathrm{adj}} \gt 0$",
)
OVERLAPPING = options("Model 1", "Model 1 only", "Model 1 and Model 2", "Model 2", "Only Model 2")
NUMBERS = options("$-1$", "$1$", "$0.5$", "$5$", "$2r - 1$")


def cases(*rows):
    return [(offered, typed, meaning) for offered, row, meaning in rows for typed in row.split(" | ")]


@pytest.mark.parametrize(
    ("offered", "typed", "letter"),
    cases(
        (
            MODELS,
            "b | B | (b) | b) | b. | [B] | **(b)** | 'b' | ｂ | （Ｂ） | ⓑ | b\u200b | b, | 1i) b | 1i b | b, b",
            "b",
        ),
        (MODELS, "option b | Option (B). | Answer: b | the answer is b | Model 2 | MODEL  2. | model2 | 2 | ２", "b"),
        (MODELS, "(b) Model 2 | b. model 2 | b - Model 2 | b: 2 | Model 2 (b) | b, Model 2 | Model 2;", "b"),
        (MODELS, "Neither | neither: they tie | Neither, they tie. | Neither – they tie | (c) Neither", "c"),
        (FAIR, "yes | Yes. | b) yes", "b"),
        (FAIR, "(a) No | no the models are nested but their cases differ", "a"),
        (CLAIMS, "A larger model wins, and RSS falls.", "b"),
        (CLAIMS, "if the ranks are equal, then it also has the higher R2", "c"),
        (CLAIMS, "R²_adj < 0 | R^2 adj<0", "d"),
        (OVERLAPPING, "Model 1 only", "b"),
        (OVERLAPPING, "Model 1 and Model 2 | (c) Model 1 and Model 2", "c"),
        (OVERLAPPING, "only model 2", "e"),
        (NUMBERS, "-1 | −1 | (a) -1", "a"),
        (NUMBERS, "2r - 1 | 2r-1", "e"),
        (options("Model 2", "Model 1"), "2", "a"),
    ),
)
def test_one_option(offered, typed, letter):
    assert read_choice(typed, offered, several=False) == {letter}


@pytest.mark.parametrize(
    ("offered", "typed", "letters"),
    cases(
        (CLAIMS, "a, c | a,c | ac | AC | ca | a c | a and c | a & c | a+c | a;c; | (a), (c) | (a)(c) | a\nc", "ac"),
        (CLAIMS, "options a and c | c, a. | ａ，ｃ | answer: ac | 1k) a, c", "ac"),
        (CLAIMS, "ace | a, c, and e", "ace"),
        (CLAIMS, "dcb | bcd", "bcd"),
        (CLAIMS, "a, A larger model wins, and RSS falls.", "ab"),
        (MODELS, "1, 2 | 1 and 2 | Model 1, Model 2 | (a) Model 1 (b) Model 2", "ab"),
    ),
)
def test_several_options(offered, typed, letters):
    assert read_choice(typed, offered, several=True) == set(letters)
    with pytest.raises(Unreadable, match="more than one"):
        read_choice(typed, offered, several=False)


@pytest.mark.parametrize("several", [False, True])
@pytest.mark.parametrize(
    ("offered", "typed", "reason"),
    cases(
        (CLAIMS, "bad | dead | cab | bed | dab | add | aa | a bad | f | af | a or c | a/c | a-c | a...c", "a to e"),
        (CLAIMS, "not a | all but a | a? | none | It has | and | a and | option | () | 1 | R2 adj 0", "a to e"),
        (MODELS, "3 | Model | Model 3 | Model B | 12 | 1.2 | not Model 1 | they tie", "a to c"),
        (MODELS, "(a) Model 2 | Model 2 (a) | a. Neither | a - Model 2 | b) 1", "different options"),
        (FAIR, "No | no.", "a to c"),
        (FAIR, "(a) Yes | (a) No: neither is nested.", "different options"),
        (NUMBERS, ".5 | 05", "a to e"),
        (options("Model 2", "Rank 2"), "2", "a to b"),
        (MODELS, "a," * 10_000, "too long"),
    ),
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_what_names_no_clear_option_is_refused(offered, typed, reason, several):
    with pytest.raises(Unreadable, match=reason):
        read_choice(typed, offered, several=several)


@pytest.mark.parametrize("template", [*THREE, "different-samples"])
def test_the_options_of_real_problems_read_back_as_forms_record_them(template):
    rng = random.Random(template)
    parts = [part for problem in drawn(template, 10) for part in problem.parts if options_of(part)]
    assert parts
    for part in parts:
        several = part.kind == "multi"
        for _ in range(10):
            ticked = rng.sample(part.options, rng.randint(1, len(part.options)) if several else 1)
            form = rng.choice(["{text}", "({letter}) {text}", "{letter}. {text}"])
            shown = rng.choice([str, plain_text, lambda text: plain_text(text).upper()])
            typed = rng.choice([", ", ";", "\n"]).join(form.format(letter=o.letter, text=shown(o.text)) for o in ticked)
            assert read_choice(typed, part.options, several=several) == {o.letter for o in ticked}, typed
