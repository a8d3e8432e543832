"""Which part a heading names: `1a`, `Q1a`, `1(a)`, `Question 1a` and `1a. Find the residual df` all name 1a."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from quizgen.classfiles.grid import Grid, quoted, words

_LEADING = re.compile(
    r"""[(\[]? (?: (?:answer|response) (?:\ to|\ for)? [\s_:]* )?
    (?: (?:q|question|part|problem|p|exercise|ex|task|item|x) [\s._:\#-]* )? [(\[]?
    (?P<number>\d{1,3})
    (?: [._-]? (?P<joined>[a-z]) (?![^\W_]|['’])
      | [\s.,:-]* (?:part\s*)? [(\[] (?P<bracketed>[a-z]) [)\]]
      | [\s.,:-]* part\s* (?P<named>[a-z]) \b
      | [\s.-]+ (?P<spaced>[a-z]) (?=$|[.:)]|\s+[-–—(]) )  # but not "1. A question"
    """,
    re.VERBOSE,
)
_TRAILING = re.compile(r"[(\[](?:q|question |part )?(\d{1,3})([a-z])[)\]]$")
_ABOUT_AN_ANSWER = {
    *("points", "point", "pts", "score", "mark", "marks", "grade", "verdict"),
    *("feedback", "comment", "comments", "note", "notes", "working", "work"),
}


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


@lru_cache(maxsize=4096)
def part_label(text: str) -> str:
    """The label, or nothing if the text names no part."""
    if match := _LEADING.match(normal := _normal(text)):
        return f"{int(match['number'])}{match[match.lastgroup or 0]}"
    return f"{int(match[1])}{match[2]}" if (match := _TRAILING.search(normal)) else ""


def _is_about_an_answer(heading: str, header: set[str]) -> bool:
    """Forms add `Points - Q` or `Q [Score]` to each question, in the user's language; people add `1a marks`."""
    if heading.endswith("]") and heading.rpartition(" [")[0] in header:
        return True
    normal = _normal(heading)
    if match := _LEADING.match(normal):
        rest = words(normal[match.end() :])
        return (len(rest) == 1 and rest[0] in _ABOUT_AN_ANSWER) or normal.endswith(("[score]", "[feedback]"))
    return heading.partition(" - ")[2] in header or "".join(words(normal)[:1]) in _ABOUT_AN_ANSWER


def expected_parts(labels: Sequence[str]) -> str:
    return f"{labels[0]} to {labels[-1]}" if len(labels) > 1 else "".join(labels)


def part_columns(grid: Grid, labels: Sequence[str], others: Sequence[int]) -> dict[str, int]:
    """The column of each part that has one. `others` are columns known to hold something else."""
    header = set(filter(None, grid.header))
    headings = {i: h for i, h in enumerate(grid.header) if i not in others and not _is_about_an_answer(h, header)}
    columns: dict[str, int] = {}
    for column, heading in headings.items():
        if not (label := part_label(heading)):
            continue
        if label not in labels:
            raise grid.error(
                f"the heading {quoted(heading)} names a part that this set lacks (it has {expected_parts(labels)}). "
                "Is this another set's file? If not, rename or delete that column."
            )
        if (first := columns.setdefault(label, column)) != column:
            raise grid.error(
                f"two columns are for part {label}: {quoted(grid.header[first])} and {quoted(heading)}. "
                "Rename or delete one."
            )
    for column, heading in enumerate(grid.header):
        mentioned = (
            [] if column in columns.values() else [part_label(heading), *re.findall(r"\d+[a-z]\b", _normal(heading))]
        )
        if missed := [label for label in mentioned if label in labels and label not in columns]:
            raise grid.error(
                f"part {missed[0]} has no column, unless it is {quoted(heading)}. "
                f"If so, head that column {missed[0]}; if not, rename or delete the column."
            )
    return columns
