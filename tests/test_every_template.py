"""What must hold for every template in the bank."""

import re
from collections import Counter
from fractions import Fraction
from html import unescape

import pyromark
import pytest
from support import drawn, judged, page

from quizgen.authoring import Draft
from quizgen.authoring.bank import find_template, template_ids
from quizgen.authoring.draws import random_stream
from quizgen.authoring.questions import Redraw
from quizgen.problem.model import Equation
from quizgen.problem.numbers import decimal_text

pytestmark = pytest.mark.parametrize("template_id", template_ids())


def test_a_class_of_1000_has_its_own_numbers_and_no_guessable_part(template_id):
    problems = drawn(template_id, 1000)
    assert {problem.case for problem in problems} == set(find_template(template_id).cases)
    numbers = Counter(tuple(sorted(s.value for s in p.steps.values() if not s.formulas)) for p in problems)
    assert sum(count == 1 for count in numbers.values()) >= 950
    for parts in zip(*[problem.parts for problem in problems], strict=True):
        assert len({(part.letter, part.kind, part.points) for part in parts}) == 1
        assert Counter(part.answer for part in parts).most_common(1)[0][1] <= 700
        meanings = Counter(option.text for part in parts for option in part.options if option.right)
        assert max(meanings.values(), default=0) <= 700


def test_the_key_earns_full_marks(template_id):
    for problem in drawn(template_id, 200):
        for form in ("answer", "exact"):
            judgements = judged(problem, **{part.letter: getattr(part, form) for part in problem.parts})
            assert {judgement.verdict for judgement in judgements.values()} == {"correct"}


def test_each_wrong_method_is_named_and_loses_its_own_part_only(template_id):
    template, tried = find_template(template_id), 0
    for i, case in enumerate(list(template.cases) * 4):
        draft = Draft(case, random_stream(i))
        try:
            problem = template.build(draft)
        except Redraw:
            continue
        for mistake, changed in draft.slips():
            reached = [part for part in problem.parts if part.step in changed]
            if not reached or not any(mistake in band.notes for band in reached[0].table):
                continue
            typed = {part.letter: part.answer for part in problem.parts}
            for part in reached:
                value = changed[part.step]
                typed[part.letter] = part.outcomes[int(value)] if part.options else decimal_text(value, part.places + 3)
            judgements = judged(problem, **typed)
            assert mistake in judgements[reached[0].letter].mistakes
            assert [letter for letter, judgement in judgements.items() if judgement.share < 1] == [reached[0].letter]
            tried += 1
    assert tried > 50


def arithmetic(tex):
    """The exact value of TeX that holds only numbers, or None."""
    while r"\frac" in tex and (simpler := re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", tex)) != tex:
        tex = simpler
    tex = tex.replace(r"\times", "*")
    if not re.fullmatch(r"[-+*/(). \d]+", tex):
        return None
    return eval(re.sub(r"[\d.]+", r"Fraction('\g<0>')", tex), {"Fraction": Fraction})


def test_an_equals_sign_is_never_followed_by_a_rounded_value(template_id):
    checked = 0
    for problem in drawn(template_id, 100):
        for block in (block for part in problem.parts for block in part.working if isinstance(block, Equation)):
            values = [arithmetic(piece.rpartition("=")[2]) for piece in block.pieces if "=" in piece]
            known = [value for value in values if value is not None]
            assert len(set(known)) <= 1, block.pieces
            checked += len(known) > 1
    assert checked >= 200


def test_maths_survives_a_renderer_that_reads_markdown_first(template_id):
    """GitHub looks for $...$ only after it has applied emphasis and backslash escapes."""
    for problem in drawn(template_id, 40):
        markdown = page(problem, solution=True)
        html = unescape(pyromark.html(markdown, options=pyromark.Options.ENABLE_TABLES))
        formula = re.compile(r"\$\$[^$]+\$\$|\$[^$]+\$")
        assert formula.findall(html) == formula.findall(markdown)
        assert all(markdown[found.start() - 1] in " \n(" for found in formula.finditer(markdown))


def test_a_sheet_holds_no_solution(template_id):
    for problem in drawn(template_id, 40):
        for format in ("md", "html"):
            sheet = page(problem, format).rpartition("</style>")[2]
            assert not re.search(r"What it means|The trap|Answer:\*\*|class=\"(key|right|equation)", sheet)
            assert template_id not in sheet
            assert "The trap" in page(problem, format, solution=True)
