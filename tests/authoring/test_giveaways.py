import random

import pytest

from quizgen.authoring.verification.giveaways import giveaway_faults
from quizgen.problem.model import ChoicePart, Option


def faults(options, *, several=False, is_conceptual=False):
    """`options` takes a random generator, and gives the right texts and the wrong ones."""
    rng, parts = random.Random(1), []
    for _ in range(1000):
        right, wrong = options(rng)
        shown = tuple(Option("x", text, i < len(right)) for i, text in enumerate([*right, *wrong]))
        parts.append(ChoicePart(letter="a", prompt="", points="1", exact="", answer="", options=shown, several=several))
    return list(giveaway_faults(parts, is_conceptual))


@pytest.mark.parametrize(
    ("right", "wrong", "found"),
    [
        ("It may rise", ["It falls", "It stays", "It halves"], "with 'may' is right 100% of the time, not 25%"),
        ("It rises", ["It must fall", "It must stay", "It halves"], "without 'must' is right 50% of the time"),
        ("It rises", ["It must fall", "Never", "It shows"], "without 'must' or 'never' or 'shows' is right 100%"),
    ],
)
def test_a_word_that_tells_right_from_wrong_is_found(right, wrong, found):
    (fault,) = faults(lambda rng: ([right], wrong), is_conceptual=True)
    assert found in fault


def test_a_word_that_is_right_as_often_as_any_gives_nothing_away():
    def options(rng):
        right, *wrong = rng.sample(["It must rise", "It may fall", "It never moves", "It halves"], 4)
        return [right], wrong

    assert faults(options, is_conceptual=True) == []


def test_a_fixed_option_may_be_the_commonest_answer_whatever_its_words():
    def options(rng):
        texts = ["Model 1", "Model 2", "They cannot be ranked"]
        return [texts.pop(rng.choice([0, 1, 2, 2, 2]))], texts

    assert faults(options) == []


def test_the_number_of_right_options_must_vary():
    (fault,) = faults(lambda rng: ("AB", "CDE"), several=True)
    assert "2, for 100% of a class" in fault
    assert faults(lambda rng: rng.choice([("AB", "CDE"), ("A", "BCDE")]), several=True) == []
