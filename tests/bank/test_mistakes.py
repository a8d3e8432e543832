"""A misconception has one id and one wording across the bank, so that a report can add it up."""

from collections import defaultdict
from functools import cache

from quizgen.authoring import Mistake
from quizgen.authoring.bank import Bank
from quizgen.authoring.draws import random_stream
from quizgen.topic import mistakes


@cache
def declared():
    """Each template, mistake and feedback."""
    return {
        (template.id, *note)
        for template in Bank().templates()
        for case in template.cases
        for seed in range(3)
        for note in template.attempt(random_stream("mistakes", seed), [case]).draft.notes.items()
    }


def repeated(pairs):
    found = defaultdict(set)
    for key, value in pairs:
        found[key].add(value)
    return {key: values for key, values in found.items() if len(values) > 1}


def test_an_id_has_one_wording_and_a_wording_one_id():
    assert repeated((name, feedback) for _, name, feedback in declared()) == {}
    assert repeated((feedback, name) for _, name, feedback in declared()) == {}


def test_the_catalogue_agrees_with_the_templates():
    catalogue = dict(value for value in vars(mistakes).values() if isinstance(value, Mistake))
    assert {name for _, name, feedback in declared() if catalogue.get(name, feedback) != feedback} == set()
