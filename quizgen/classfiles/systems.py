"""How each LMS heads the grade columns of its export, and what its import wants back."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from quizgen.classfiles.grid import words
from quizgen.classfiles.headings import Role
from quizgen.classfiles.people import People


@dataclass(frozen=True)
class GradeColumn:
    position: int
    titles: tuple[str, ...]  # what the assignment may be called
    maximum: str = ""  # as the export writes it, if it does


@dataclass(frozen=True)
class System:
    name: str
    delimiters: str  # those that its import reads; the first is used if the export's own is not one
    grade_column: Callable[[People, int], GradeColumn | None]
    unwanted: tuple[Role, ...] = ()  # columns that are left out of the import
    leading: str = ""  # the squeezed headings that must come first, in this order


_CANVAS = re.compile(r"(.+) \(\d+\)", re.DOTALL)
_CANVAS_TOTAL = re.compile(r"(?:Current|Final|Override) (?:Score|Points|Grade)")
_MOODLE = re.compile(r"(.+) \(([^()\d]+)\)", re.DOTALL)
_MOODLE_TOTALS = {"total", "gesamt", "summe", "totale", "totaal"}
_MOODLE_STAMP = re.compile(r"[12]\d{9}")
_BLACKBOARD = re.compile(r"(.+) \[[^:\[\]]+: *([^\[\]]*)\] *\|\w+", re.DOTALL)
_BRIGHTSPACE = re.compile(r"(.+) Points Grade(?: *<(\w+)(?: Max ?Points:([\d.,]+))?.*>)?", re.DOTALL | re.IGNORECASE)
_NOT_POINTS = re.compile(
    r"percent|prozent|pourcent|porcent|letter|lettre|letra|note$|feedback|retroaliment|text|complete", re.IGNORECASE
)


def _canvas_column(people: People, position: int) -> GradeColumn | None:
    heading = people.grid.header[position]
    maximum = people.points_possible[position] if people.points_possible else ""
    if _CANVAS_TOTAL.search(heading) or maximum.startswith("("):  # "(read only)", in the user's language
        return None
    if match := _CANVAS.fullmatch(heading):
        return GradeColumn(position, (match[1],), maximum)
    # Canvas makes a new assignment of a column that was added by hand.
    return GradeColumn(position, (heading,), maximum) if maximum[:1].isdigit() else None


def _moodle_column(people: People, position: int) -> GradeColumn | None:
    match = _MOODLE.fullmatch(people.grid.header[position])
    if not match or _NOT_POINTS.search(match[2]):
        return None
    _, is_activity, title = match[1].partition(":")
    named = words(match[1])
    if not is_activity and _MOODLE_TOTALS & {*named[:1], *named[-1:]}:
        return None
    return GradeColumn(position, (match[1], title) if is_activity else (match[1],))


def _blackboard_column(people: People, position: int) -> GradeColumn | None:
    match = _BLACKBOARD.fullmatch(people.grid.header[position])
    if not match or not match[2][:1].isdigit() or _NOT_POINTS.search(match[2]):  # a total is "up to 100"
        return None
    return GradeColumn(position, (match[1],), match[2].split()[0])


def _brightspace_column(people: People, position: int) -> GradeColumn | None:
    match = _BRIGHTSPACE.fullmatch(people.grid.header[position])
    if not match or (match[2] or "numeric").lower() != "numeric":
        return None
    return GradeColumn(position, (match[1],), match[3] or "")


CANVAS = System(
    "Canvas",
    ",;",
    _canvas_column,
    leading="student lastname firstname id sisuserid sisloginid integrationid rootaccount section",
)
MOODLE = System("Moodle", ",;\t", _moodle_column)
BLACKBOARD = System("Blackboard", ",\t", _blackboard_column)
BRIGHTSPACE = System(
    "Brightspace",
    ",",
    _brightspace_column,
    unwanted=("name", "first", "last", "email"),
    leading="orgdefinedid username",
)


def download_stamp(people: People) -> int | None:
    """Moodle's last column, `Last downloaded from this course` in the user's language."""
    grid = people.grid
    if "lastdownloadedfromthiscourse" in people.headings:
        return people.headings.index("lastdownloadedfromthiscourse")
    last = max((position for position, heading in enumerate(grid.header) if heading), default=0)
    is_stamp = last not in people.identifying and all(_MOODLE_STAMP.fullmatch(row[last]) for _, row in grid.rows)
    return last if grid.header and grid.rows and is_stamp else None


def system_of(people: People) -> System | None:
    header = people.grid.header
    if not people.can_identify:
        return None
    if people.is_canvas:
        return CANVAS
    if "endoflineindicator" in people.headings or any(map(_BRIGHTSPACE.fullmatch, header)):
        return BRIGHTSPACE
    if any(map(_BLACKBOARD.fullmatch, header)) or {"username", "lastaccess"} <= {*people.headings}:
        return BLACKBOARD
    if download_stamp(people) is not None or any(heading.lower().endswith(" (real)") for heading in header):
        return MOODLE
    return None
