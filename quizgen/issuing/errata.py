"""Keys that a released template got wrong, put right from the stored problem alone.

Each erratum is filed under the digest of the file that had the fault, so it knows how its problems are laid out.
"""

from collections.abc import Callable
from math import sqrt

from msgspec.structs import replace

from quizgen.problem.model import ChoicePart, Problem, Table, Text
from quizgen.problem.numbers import Number, decimal_text


def corrected(problem: Problem) -> Problem | None:
    """None if no erratum applies. Correcting a problem again changes nothing."""
    erratum = _ERRATA.get((problem.source, problem.case))
    return erratum(problem) if erratum else None


def _subset_ranked_by_a_bound(problem: Problem) -> Problem | None:
    """The key was "Neither", even where the fit to all the cases is sure to be ahead on the shared ones."""
    whole, subset = sorted("12", key=lambda label: -_given(problem, f"n_{label}"))
    shared, most_rss = _given(problem, f"n_{subset}"), _given(problem, f"RSS_{whole}")
    df_whole, df_subset = (shared - _given(problem, f"r_{label}") for label in (whole, subset))
    rss = _given(problem, f"RSS_{subset}")
    most, known = most_rss / df_whole, rss / df_subset
    if most >= known:
        return None
    places = next(places for places in range(2, 10) if decimal_text(most, places) != decimal_text(known, places))
    rekeyed = _rekeyed(
        problem,
        letter="c",
        right=f"Model {whole}",
        tempting="Neither: these summaries cannot rank the models",
        reason="The adjusted $R^2$ values cannot rank them, but the RSS values can: dropping cases cannot raise RSS.",
        working=f"On the {shared} shared cases, the MSE of Model {subset} is "
        rf"${rss}/{df_subset} \approx {decimal_text(known, places)}$. Dropping cases cannot raise RSS, so there "
        rf"Model {whole} has an MSE of at most ${most_rss}/{df_whole} \approx {decimal_text(most, places)}$. "
        f"On those cases, Model {whole} is sure to be ahead.",
    )
    meaning = (
        f"Model {whole} is the better fit to the {shared} cases that both fits use. "
        "The bound shows which model is ahead there, but it takes a refit to show by how much."
    )
    trap = (
        "Setting one adjusted $R^2$ against the other is unsound, because each describes its own sample. "
        "The bound on RSS is sound, because one sample lies inside the other."
    )
    return replace(rekeyed, meaning=(Text(meaning),), trap=(Text(trap),))


def _exchanged_codes_cannot_fit_better(problem: Problem) -> Problem | None:
    """The key was "either higher or lower", even where the codes are the only predictor and R² rules out lower."""
    is_exchange = problem.parts[-1].step is None  # the other recodings are decided by comparing ranks
    if not is_exchange or _given(problem, "m"):
        return None
    table = next(block for block in problem.statement if isinstance(block, Table))
    old = [code for code, (_, count) in enumerate(table.rows, 1) for _ in range(int(count))]
    new = [{1: 2, 2: 1}.get(code, code) for code in old]
    squared = Number(_co_spread(old, new) ** 2, _co_spread(old, old) * _co_spread(new, new))
    bar = 1 - 2 * _given(problem, "RSS") / _given(problem, "SST")
    if bar <= 0 or squared > bar**2:
        return None
    return _rekeyed(
        problem,
        letter="f",
        right="It may be higher, but not lower.",
        tempting="It may be either higher or lower.",
        reason="The old codes fit too well, and the new ones are too unlike them, for RSS to fall.",
        working="Neither design can make all the fitted values of the other. Even so, the figures settle it. "
        "A correlation is the cosine of an angle, and the new codes can be closer to the response only if their angle "
        "with the old codes is under twice that of the response. That needs a correlation between the codes of more "
        f"than $2R^2 - 1$, about {decimal_text(bar, 3)}, in size. The counts give only about {sqrt(squared):.3f}.",
    )


def _given(problem: Problem, name: str) -> Number:
    return Number(problem.steps[name].value or 0)


def _co_spread(first: list[int], second: list[int]) -> int:
    """The covariance, times the square of the number of cases."""
    return len(first) * sum(a * b for a, b in zip(first, second, strict=True)) - sum(first) * sum(second)


def _rekeyed(problem: Problem, *, letter: str, right: str, tempting: str, reason: str, working: str) -> Problem:
    """`right` and `tempting` are options' texts, and `reason` says why the second is wrong."""
    part = next(part for part in problem.parts if part.letter == letter and isinstance(part, ChoicePart))
    changes = {right: {"right": True, "mistakes": ()}, tempting: {"right": False, "reason": reason}}
    options = tuple([replace(option, **changes.get(option.text, {})) for option in part.options])
    key = next(option.letter for option in options if option.right)
    new = replace(part, options=options, exact=key, answer=key, working=(Text(working),))
    return replace(problem, parts=tuple([new if other is part else other for other in problem.parts]))


_ERRATA: dict[tuple[str, str], Callable[[Problem], Problem | None]] = {
    ("built-in:different_samples.py@0a5b31413b8d", "subset"): _subset_ranked_by_a_bound,
    ("built-in:dummy_trap.py@ddaafc50846d", "numbered"): _exchanged_codes_cannot_fit_better,
}
