"""The rules of judging, on one fixed model: n = 10, rank 3, SST = 1000, RSS = 220."""

import pytest
from support import judged

from quizgen.authoring import Option, template
from quizgen.authoring.draws import random_stream
from quizgen.topic.statistics import Model, Sample, adjusted_r_squared, r_squared, residual_df, residual_mean_square


@template("fixed")
def fixed(p):
    model = Model.given(p, "", Sample.given(p, 10, 1000), 2, 3, 220)
    df = residual_df(p, model).ask("df")
    r2 = r_squared(p, model).ask("R2")
    mse = residual_mean_square(p, model, df).ask("MSE")
    adjusted_r_squared(p, model, df, mse=mse, r2=r2).ask("adj")
    p.choose_all("Which?", [Option(f"Option {i}", right=i < 2) for i in range(5)])


PROBLEM = fixed.draw(random_stream(0))


@pytest.mark.parametrize(
    ("typed", "verdicts"),
    [
        ({"a": "7", "b": "0.78", "c": "31.43", "d": "0.717"}, "correct correct correct correct"),
        ({"a": "14/2", "b": "39/50", "c": "220/7", "d": "251/350"}, "correct correct correct correct"),
        ({"a": "7.01", "b": "0.7805", "c": "31.42", "d": "0.7171428"}, "incorrect correct correct correct"),
        ({"b": "0.78051", "c": "31.44", "d": "0.72"}, "blank incorrect incorrect incorrect"),
        ({"a": "seven", "d": " "}, "unreadable blank blank blank"),
        # One slip costs once, whichever right method and earlier answers are used after it.
        ({"a": "6", "b": "0.78", "c": "36.67", "d": "0.670"}, "incorrect correct carried carried"),
        ({"a": "6", "d": "0.670"}, "incorrect blank blank carried"),
        ({"a": "6", "c": "31.43", "d": "0.717"}, "incorrect blank correct correct"),
        ({"a": "6", "c": "50", "d": "0.670"}, "incorrect blank incorrect carried"),
        ({"a": "7", "b": "0.6", "c": "31.43", "d": "0.486"}, "correct incorrect correct carried"),
        ({"a": "7", "d": "0.670"}, "correct blank blank incorrect"),
        # Impossible answers carry nothing.
        ({"c": "0", "d": "1"}, "blank blank incorrect incorrect"),
        ({"b": "4", "d": "4.857"}, "blank incorrect blank incorrect"),
        ({"a": "-2", "c": "-110"}, "incorrect blank incorrect blank"),
        ({"a": "2.5", "c": "88"}, "incorrect blank incorrect blank"),
        ({"a": "220", "c": "1"}, "incorrect blank incorrect blank"),
        # What follows from an answer marked correct is correct.
        ({"b": "0.7805", "d": "0.7178"}, "blank correct blank correct"),
        ({"d": "0.7181"}, "blank blank blank incorrect"),
    ],
)
def test_verdicts(typed, verdicts):
    assert " ".join(judgement.verdict for judgement in list(judged(PROBLEM, **typed).values())[:4]) == verdicts


def test_early_rounding_has_windows_of_its_own_and_a_note():
    judgement = judged(PROBLEM, d="0.716")["d"]  # 9/7 taken as 1.29
    assert judgement.verdict == "correct"
    assert "keep more digits" in judgement.feedback
    assert judged(PROBLEM, d="0.717")["d"].feedback == ""


def test_two_mistakes_with_one_value_are_both_offered():
    @template("twins")
    def twins(p):
        p.count("x", 5).ask("x").mistake("one", 4, "First.").mistake("two", 4, "Second.")

    judgement = judged(twins.draw(random_stream(0)), a="4")["a"]
    assert judgement.mistakes == ("one", "two")
    assert "may be" in judgement.feedback


@pytest.mark.parametrize(("right", "wrong", "share"), [(2, 0, 1), (1, 0, 0.5), (2, 1, 0.5), (1, 1, 0), (2, 3, 0)])
def test_several_choice_credit(right, wrong, share):
    options = PROBLEM.parts[4].options
    ticks = [o.letter for o in options if o.right][:right] + [o.letter for o in options if not o.right][:wrong]
    assert judged(PROBLEM, e=", ".join(ticks))["e"].share == share


@pytest.mark.parametrize(
    ("typed", "hint"),
    [("71.7", "percent-without-sign"), ("-0.717", "wrong-sign"), ("0.72", "too-few-places"), ("0.5", "")],
)
def test_near_misses_get_a_hint_and_no_points(typed, hint):
    judgement = judged(PROBLEM, d=typed)["d"]
    assert (judgement.verdict, judgement.near_miss) == ("incorrect", hint)


def test_a_known_mistake_is_carried_from_its_unrounded_value_too():
    @template("magnified")
    def magnified(p):
        third = p.step("t", (a := p.given("a", 100)) / 3).ask("t").mistake("sevenths", a / 7, "Thirds.")
        p.step("u", 30 * third).ask("u")

    problem = magnified.draw(random_stream(0))
    verdicts = [judged(problem, a="14.29", b=typed)["b"].verdict for typed in ("428.70", "428.57", "428.40")]
    assert verdicts == ["carried", "carried", "incorrect"]


def test_rounding_two_like_results_and_nothing_else_is_accepted():
    @template("gain")
    def gain(p):
        first, second = (p.step(f"R2_{i}", p.given(f"a_{i}", a) / 7, kind="proportion") for i, a in ((1, 2), (2, 4)))
        p.step("F", 1000 * ((second - first) / p.step("scale", p.given("b", 10) / 3))).ask("F")

    assert judged(gain.draw(random_stream(0)), a=f"{1000 * (0.571 - 0.286) * 0.3:.2f}")["a"].verdict == "correct"
