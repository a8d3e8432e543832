"""A slip or a misconception costs once, and a row typed without reading the sheet is not carried."""

import re
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product
from math import log

import numpy as np
import pytest
from all_subsets import AllSubsets, predictors
from printed import Printed
from support import drawn, judged

from quizgen.authoring import Quantity
from quizgen.authoring.bank import Bank
from quizgen.authoring.draws import random_stream
from quizgen.authoring.expression import as_expression
from quizgen.authoring.verification.following import worked_on
from quizgen.marking.feedback import MISCOUNT
from quizgen.marking.judge import judge_problem
from quizgen.problem.formula import evaluate
from quizgen.problem.model import total_points

every_template = pytest.mark.parametrize("template_id", Bank().ids)


def points_with(verdict, problem, typed):
    marks = zip(problem.parts, judge_problem(problem, typed), strict=True)
    return [total_points([part]) for part, judgement in marks if judgement.verdict == verdict]


def made_throughout(draft, methods):
    """What a wrong method gives in each step that declares it, worked from the wrong values before."""
    values, wrong = dict(draft.values), {}
    for name, quantity in draft.quantities.items():
        if quantity.formulas:
            values[name] = evaluate(quantity.formulas[0], values)
        if name in methods:
            values[name] = None if methods[name] is None else evaluate(methods[name], values)
            wrong[name] = values[name]
    return wrong


@every_template
def test_no_misconception_costs_several_parts_worth_over_a_third(template_id, monkeypatch):
    declared, declare = defaultdict(list), Quantity.mistake

    def noting(quantity, name, formula, *feedback, **options):
        before = len(quantity.mistakes)
        declare(quantity, name, formula, *feedback, **options)
        if len(quantity.mistakes) > before:
            declared[quantity].append((name, None if formula is None else as_expression(formula).tree))
        return quantity

    monkeypatch.setattr(Quantity, "mistake", noting)
    template, costly, played = Bank().find(template_id), Counter(), 0
    for seed in range(25):
        draw = template.attempt(random_stream("misconceptions", template_id, seed))
        problem, methods = draw.problem, defaultdict(dict)
        for step, quantity in draw.draft.quantities.items():
            for mistake, formula in declared[quantity]:
                methods[mistake][step] = formula
        for mistake, formulas in methods.items():
            costs = points_with("incorrect", problem, worked_on(problem, made_throughout(draw.draft, formulas)))
            played += bool(costs)
            if len(costs) > 1 and 3 * sum(costs) > total_points(problem.parts):
                costly[mistake] += 1
    assert played >= 25
    # On the odd sheet a mistake comes out as a round number, which shows no work, so nothing is carried from it.
    assert [mistake for mistake, sheets in costly.items() if sheets > 1] == []


@every_template
def test_a_miscount_by_one_is_never_called_a_misconception_for_certain(template_id):
    for problem in drawn(template_id, 100)[:20]:
        for part in (part for part in problem.parts if part.kind == "integer"):
            for typed in (int(part.answer) - 1, int(part.answer) + 1):
                mark = judged(problem, **{part.letter: str(typed)})[part.letter]
                assert not mark.mistakes or ("may be any of these" in mark.feedback and MISCOUNT in mark.feedback)


@every_template
def test_a_sheets_own_numbers_stay_out_of_its_formulas(template_id):
    """Formulas differ by case and by the models' order, but numbers in them would make nearly every sheet's differ."""
    problems = drawn(template_id, 100)
    assert len({tuple(step.formulas for step in p.steps.values() if step.formulas) for p in problems}) <= 50


@pytest.mark.parametrize(
    ("template_id", "row"),
    [
        ("rescaled-response", dict.fromkeys("abcde", "0.0001")),
        ("saturated", dict.fromkeys("ab", "1") | dict.fromkeys("cde", "0.999")),
        ("same-sample", dict.fromkeys("cdgh", "0.999") | {"j": "c"}),
    ],
)
def test_a_row_typed_without_reading_the_sheet_is_not_carried(template_id, row):
    carried = sum(sum(points_with("carried", problem, row)) for problem in drawn(template_id, 100))
    assert carried <= total_points(drawn(template_id, 100)[0].parts)  # 1% of the class's points


def sheets(template_id, *cases):
    """Each problem with one of these cases, its sheet, and its key."""
    chosen = [problem for problem in drawn(template_id, 100) if not cases or problem.case in cases][:20]
    assert len(chosen) >= 5
    return [(p, Printed.of(p), {part.letter: part.answer for part in p.parts}) for p in chosen]


def option(sheet, letter, start):
    (found,) = (key for key, text in sheet.options[letter].items() if text.startswith(start))
    return found


def lost(problem, key, **changed):
    """The letters of the parts that earn less than their points."""
    return "".join(letter for letter, mark in judged(problem, **key | changed).items() if mark.share < 1)


def test_a_mistyped_t_and_sound_reasoning_cost_one_part():
    for problem, sheet, key in sheets("not-a-test", "t-significant"):
        t = re.sub(r"\d", "1", key["a"], count=1)
        conclusion = option(sheet, "e", "There is too little")
        assert lost(problem, key, a=t, b=f"{float(t) ** 2:.2f}", e=conclusion) == "a"


def test_a_conclusion_is_carried_from_a_wrong_threshold():
    for problem, sheet, key in sheets("not-a-test", "significant"):
        too_low = min(int(row["RSS"]) for row in sheet.tables[0]) - 7
        assert lost(problem, key, c=str(too_low), e=option(sheet, "e", "There is too little")) == "c"


def test_the_decision_follows_a_mistyped_f():
    for problem, sheet, key in sheets("partial-f", "no-reject"):
        rejecting = option(sheet, "f", "There is enough evidence to conclude that at least one")
        assert lost(problem, key, d="9" + key["d"][1:], f=rejecting) == "d"


def test_the_better_predictor_follows_a_mistyped_test_error():
    for problem, sheet, key in sheets("test-error", "larger-confirmed", "smaller-confirmed"):
        winner, loser = ("c", 2) if float(key["c"]) < float(key["d"]) else ("d", 1)
        choice = option(sheet, "f", f"They favour Model {loser}, which has the lower")
        assert lost(problem, key, **{winner: f"{float(key[winner]) * 100:.2f}"}, f=choice) == winner


def test_a_student_who_picks_their_own_smaller_aic_is_not_told_otherwise():
    for problem, sheet, key in sheets("aic-bic", "bic-alone"):
        rival = sheet.number(r"has an AIC of \$#")
        typed = f"{float(key['b']) + (10 if float(key['b']) < rival else -10):.2f}"
        mark = judged(problem, **key | {"b": typed, "f": option(sheet, "f", "AIC and BIC both choose the model")})["f"]
        assert (mark.verdict, mark.mistakes) == ("carried", ())


def test_leaving_the_intercept_out_of_aic_and_bic_costs_only_the_count():
    for problem, sheet, key in sheets("aic-bic", "all-agree", "adj-alone", "bic-alone"):
        n, sst, rss = (float(sheet.tables[0][1][column]) for column in ("n", "SST", "RSS"))
        k = int(key["a"]) - 1
        aic, bic = (n * log(rss / n) + k * charge for charge in (2, log(n)))
        adj = 1 - rss / (n - k) * (n - 1) / sst
        typed = {
            "a": str(k),
            "b": f"{aic:.2f}",
            "c": f"{bic:.2f}",
            "d": f"{adj:.3f}",
            "e": f"{float(key['e']) - 2:.2f}",
        }
        wins = round(adj, 3) > sheet.number(r"R\^2\$ of \$#")
        opposed = [wins != (own < sheet.number(rf"{name} of \$#")) for name, own in (("AIC", aic), ("BIC", bic))]
        assert lost(problem, key, **typed, f="abcd"[2 * opposed[0] + opposed[1]]) == "a"
        assert "intercept-left-out" in judged(problem, **typed)["a"].mistakes


def test_a_wrong_error_variance_costs_only_that_part_of_cp():
    for problem, sheet, key in sheets("mallows-cp", "small-wins", "middle-wins", "full-wins", "adj-disagrees"):
        n = sheet.number("the same # ")
        ranks, rss = (np.array([int(row[column]) for row in sheet.tables[0]]) for column in ("Coefficients", "RSS"))
        s2, full = round(rss.min() / (n - ranks.max() + 1), 2), ranks.argmax()
        cp = rss / s2 - n + 2 * ranks
        typed = {
            letter: f"{value:.2f}" for letter, value in zip("abcd", [s2, *np.delete(cp, full), cp[full]], strict=True)
        }
        first, second = np.delete(cp > ranks + 5, full).tolist()
        assert lost(problem, key, **typed, e="abc"[cp.argmin()], g="abcd"[first + 2 * second]) == "a"


def test_one_miscount_of_the_cases_costs_one_part():
    for problem, sheet, key in sheets("missing-cases", "shared-gaps"):
        unequal = {"d": option(sheet, "d", "No: one fit"), "e": option(sheet, "e", "No: the models are nested")}
        for letter, step in product("ab", (-1, 1)):
            assert lost(problem, key, **{letter: str(int(key[letter]) + step)}, **unequal) == letter


def test_one_missed_relation_costs_one_part():
    for problem, sheet, key in sheets("rank-from-design", "total", "through-intercept"):
        at_full_rank = {"a": "None", "e": "Both"}
        typed = {letter: option(sheet, letter, start) for letter, start in at_full_rank.items()}
        assert lost(problem, key, **typed, b=str(int(key["b"]) + 1)) == "a"


def test_one_wrong_turn_in_a_search_costs_one_part():
    ends_elsewhere = 0
    for problem, sheet, key in sheets("stepwise"):
        table = AllSubsets.of(sheet)
        for letter, text in sheet.options["a"].items():
            first = predictors(text)
            model = table.search(first, table.full - first)[-1] if first else first
            verdict = "abcd"[2 * (model != min(table.rss, key=table.aic)) + (key["f"] in "bd")]
            typed = {"a": letter, "b": f"{table.aic(model):.2f}", "f": verdict}
            assert lost(problem, key, **typed) == ("" if letter == key["a"] else "a")
            ends_elsewhere += verdict != key["f"]
    assert ends_elsewhere > 10


def test_a_miscount_of_cases_in_output_is_carried_into_whether_the_fits_compare():
    for problem, sheet, key in sheets("read-output", "r-clean", "statsmodels-clean"):
        assert lost(problem, key, b=str(int(key["b"]) + 1), f=option(sheet, "f", "Nothing, as the models use")) == "b"


def test_a_press_that_skips_a_case_is_carried_into_the_choice():
    for problem, sheet, key in sheets("press", "leverage-one"):
        part, model = problem.parts[2], option(sheet, "e", sheet.find(r"leverages of (Model \d)") + " predicts")
        skipped = next(float(Fraction(band.high)) - 0.5 for band in part.table if "case-skipped" in band.notes)
        assert judged(problem, **key | {"c": f"{skipped:.0f}", "e": model})["e"].verdict == "carried"
