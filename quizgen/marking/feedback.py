"""What a student is told about a row of a marking table, or about an option. All of it is Markdown."""

from collections.abc import Mapping, Sequence

from quizgen.problem.model import Band, Option

ROUNDED_EARLY = "Accepted. Rounding along the way moved it a little: keep more digits until the last step."


def band_feedback(band: Band, notes: Mapping[str, str]) -> str:
    if not band.notes:
        return ""
    return ROUNDED_EARLY if band.verdict == "correct" else _diagnosis(band.notes, notes)


def option_feedback(option: Option, notes: Mapping[str, str]) -> str:
    return _diagnosis(option.mistakes, notes) if option.mistakes else option.reason


def _diagnosis(mistakes: Sequence[str], notes: Mapping[str, str]) -> str:
    if len(mistakes) == 1:
        return notes[mistakes[0]]
    possibilities = " ".join(f"({i}) {notes[mistake]}" for i, mistake in enumerate(mistakes, 1))
    return f"More than one mistake leads here, so it may be any of these. {possibilities}"
