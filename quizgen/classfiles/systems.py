"""How each LMS heads the grade columns of its export, and the least that its import needs back."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from quizgen.classfiles.grid import Grid, quoted, words
from quizgen.classfiles.people import People
from quizgen.classfiles.worksheet import Worksheet, identifying_columns, iso_time, worksheet_of
from quizgen.classfiles.writing import as_text, csv_text, from_text

Cells: TypeAlias = list[str]
Table: TypeAlias = list[Cells]

_NOT_POINTS = re.compile(
    r"percent|prozent|pourcent|porcent|letter|lettre|letra|note$|feedback|retroaliment|text|complete", re.IGNORECASE
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d\d0")  # a decimal would have lost its last zero
_STAMP = re.compile(r"[12]\d{9}")  # seconds since 1970

GRADEBOOK_FILES = tuple(
    f"gradebook-for-{name}"
    for name in ("canvas.csv", "blackboard.csv", "blackboard.xls", "brightspace.csv", "moodle.csv")
)


@dataclass(frozen=True)
class GradeColumn:
    position: int
    titles: tuple[str, ...]  # what the assignment may be called
    maximum: str = ""  # as the export writes it, if it does
    takes_points: bool = True


class Export(ABC):
    """A table that an LMS wrote."""

    system: str
    advice: str
    encoding = "utf-8"
    is_one_assignment = False
    reads_decimal_point = False  # whatever the user's language
    allows_extra_credit = True
    other_scale = re.compile(r".*%|[A-F][+-]?|(?:in)?complete|pass|fail", re.IGNORECASE)  # a grade, but not in points

    def __init__(self, people: People) -> None:
        self.people = people
        self.grid = people.grid
        self.identifying = people.identifying

    @abstractmethod
    def grade_columns(self) -> Iterator[GradeColumn]: ...

    @abstractmethod
    def import_table(self, grade: int, rows: Table) -> Table:
        """The header and those rows, cut down to the grade column and what the import needs beside it."""

    def obstacle(self, row: Cells) -> str:
        """Why an import cannot set the grade in this row, if it cannot."""
        return ""

    def caution(self, row: Cells) -> str:
        """What the instructor must do for an import to set the grade in this row, if anything."""
        return ""

    def file(self, table: Table) -> tuple[str, bytes]:
        return f"gradebook-for-{self.system.lower()}.csv", csv_text(table).encode(self.encoding)

    def _only(self, columns: Sequence[int], rows: Table) -> Table:
        # Students choose their own names, so a name must not act as a formula.
        body = [[as_text(from_text(row[c])) if c in self.people.naming else row[c] for c in columns] for row in rows]
        return [[self.grid.header[column] for column in columns], *body]

    def _headed(self, *headings: str) -> list[int]:
        return [self.people.headings.index(heading) for heading in headings if heading in self.people.headings]


class Canvas(Export):
    system = "Canvas"
    advice = "In Canvas's gradebook choose Import, and check the changes that it shows before you save them."
    reads_decimal_point = True
    _ASSIGNMENT = re.compile(r"(.+?) ?[(（](\d+)[)）]", re.DOTALL)
    _TOTAL = re.compile(r"(?:Current|Final|Override) (?:Score|Points|Grade)")

    def grade_columns(self) -> Iterator[GradeColumn]:
        for position, heading in enumerate(self.grid.header):
            maximum = self.people.points_possible[position] if self.people.points_possible else ""
            if self._TOTAL.search(heading) or maximum.startswith("("):  # "(read only)", in the user's language
                continue
            if match := self._ASSIGNMENT.fullmatch(heading):
                yield GradeColumn(position, (match[1],), _ungrouped(maximum))
            elif maximum[:1].isdigit():  # Canvas makes a new assignment of a column that was added by hand
                yield GradeColumn(position, (heading,), _ungrouped(maximum))

    def import_table(self, grade: int, rows: Table) -> Table:
        names = self._headed("student") or self._headed("lastname", "firstname")
        if not names or not self._headed("section"):
            raise self.grid.error("Canvas's import needs the columns Student and Section. Export the gradebook again.")
        sis = self._headed("sisuserid", "sisloginid") if self._headed("sisloginid") else []
        table = self._only([*names, *self._headed("id"), *sis, *self._headed("section"), grade], rows)
        if match := self._ASSIGNMENT.fullmatch(self.grid.header[grade]):
            table[0][-1] = f"{match[1]} ({match[2]})"
        elif self.people.points_possible:  # this row sets the maximum, so only a new assignment gets it
            gap = [""] * (len(table[0]) - 2)
            table.insert(1, ["    Points Possible", *gap, _ungrouped(self.people.points_possible[grade])])
        return table


class Blackboard(Export):
    system = "Blackboard"
    advice = "Upload it in Blackboard's gradebook, and check the column that it shows before you confirm."
    COLUMN = re.compile(r"(.+) \[[^:\[\]]+: *([^\[\]]*)\] *\|\w+", re.DOTALL)

    def grade_columns(self) -> Iterator[GradeColumn]:
        for position, heading in enumerate(self.grid.header):
            if (match := self.COLUMN.fullmatch(heading)) and match[2][:1].isdigit():  # a total is "up to 100"
                maximum = _ungrouped(match[2].split()[0])
                yield GradeColumn(position, (match[1],), maximum, takes_points=not _NOT_POINTS.search(match[2]))

    def import_table(self, grade: int, rows: Table) -> Table:
        columns = self.people.columns
        if not columns["login"]:
            raise self.grid.error("Blackboard's import needs the column Username. Download the gradebook again.")
        return self._only([*columns["last"], *columns["first"], columns["login"][0], grade], rows)

    def file(self, table: Table) -> tuple[str, bytes]:
        if self.grid.delimiter == "\t":
            return "gradebook-for-blackboard.xls", csv_text(table, "\t", quote_all=True).encode("utf-16")
        return "gradebook-for-blackboard.csv", csv_text(table, quote_all=True).encode("utf-8-sig")


class Brightspace(Export):
    system = "Brightspace"
    advice = "In Brightspace's Grades choose Import, and check the preview before you confirm."
    encoding = "utf-8-sig"
    COLUMN = re.compile(r"(.+) Points Grade(?: *<(\w+)(?: Max ?Points:([\d.,]+))?.*>)?", re.DOTALL | re.IGNORECASE)
    _OTHER_COLUMN = re.compile(r"(.+) (?:(?:Weighted|Text) Grade|(?:Grade|Scheme) Symbol)(?: *<.*>)?", re.DOTALL)

    def grade_columns(self) -> Iterator[GradeColumn]:
        for position, heading in enumerate(self.grid.header):
            if match := self.COLUMN.fullmatch(heading):
                is_numeric = (match[2] or "numeric").lower() == "numeric"
                yield GradeColumn(position, (match[1],), _ungrouped(match[3] or ""), takes_points=is_numeric)
            elif match := self._OTHER_COLUMN.fullmatch(heading):
                yield GradeColumn(position, (match[1],), takes_points=False)

    def import_table(self, grade: int, rows: Table) -> Table:
        keys = [*self.people.columns["id"][:1], *self.people.columns["login"][:1]]
        if not keys:
            raise self.grid.error("Brightspace's import needs the column OrgDefinedId or Username. Export again.")
        header, *body = self._only([*keys, grade], rows)
        return [[*header, "End-of-Line Indicator"], *([*row, "#"] for row in body)]


class _Moodle(Export):
    system = "Moodle"
    reads_decimal_point = True  # a comma, by contrast, cuts 93,1 down to 93 in a language that does not use it
    allows_extra_credit = False
    other_scale = re.compile(r".*(?:%|[^\W\d]).*", re.DOTALL)


class MoodleGrades(_Moodle):
    """The export of a course's gradebook."""

    _COLUMN = re.compile(r"(.+?) ?[(（]([^()（）\d]+)[)）]", re.DOTALL)
    _TOTALS = frozenset({"total", "gesamt", "summe", "totale", "totaal"})

    def __init__(self, people: People) -> None:
        super().__init__(people)
        self.stamp = _download_stamp(people)
        # E-mail addresses come first: mapped to the wrong field, an ID number could be taken for a user id.
        keys = [*people.columns["email"], *people.columns["login"], *people.columns["id"]]
        self._unique = {column: self._unique_cells(column) for column in keys}
        self.key = max(keys, key=lambda column: len(self._unique[column]))
        self.advice = (
            f"In Moodle's gradebook choose Import, map {quoted(self.grid.header[self.key])} to the user field of that "
            "name, and map the grade column to its item. After any import or other change there, export again and "
            "pass the new file to --gradebook."
        )

    def grade_columns(self) -> Iterator[GradeColumn]:
        for position, heading in enumerate(self.grid.header):
            if match := self._COLUMN.fullmatch(heading):
                _, is_activity, title = match[1].partition(":")
                named = words(match[1])
                if is_activity or not self._TOTALS & {*named[:1], *named[-1:]}:
                    titles = (match[1], title) if is_activity else (match[1],)
                    yield GradeColumn(position, titles, takes_points=not _NOT_POINTS.search(match[2]))

    def obstacle(self, row: Cells) -> str:
        if self._key_of(row, self.key) in self._unique[self.key]:
            return ""
        return f"Has no {quoted(self.grid.header[self.key])} of their own"

    def import_table(self, grade: int, rows: Table) -> Table:
        if self.stamp is None:
            return self._only([self.key, grade], rows)
        if not all(_STAMP.fullmatch(row[self.stamp]) for row in rows):
            raise self.grid.error(
                f"the column {quoted(self.grid.header[self.stamp])} has been changed, so Moodle would refuse the "
                "import. Export again, and do not save the file from a spreadsheet."
            )
        # Given the time of the export, Moodle refuses to overwrite a grade that was entered after it.
        return self._only([self.key, grade, self.stamp], rows)

    def _key_of(self, row: Cells, column: int) -> str:
        return self.people.identifier(row[column]).casefold()

    def _unique_cells(self, column: int) -> set[str]:
        counts = Counter(self._key_of(row, column) for _, row in self.grid.rows)
        return {cell for cell, count in counts.items() if cell and count == 1}


class MoodleWorksheet(_Moodle):
    """An assignment's grading worksheet."""

    advice = (
        "On the assignment's Submissions page in Moodle, choose Actions and then Upload grading worksheet. Moodle "
        "skips anyone who was graded after the download, so after an import, download the worksheet again and pass "
        "it to --gradebook."
    )
    is_one_assignment = True
    _NO = frozenset({"no", "nein", "non", "não", "nee", "false"})  # Moodle itself skips a row that we miss

    def __init__(self, people: People, sheet: Worksheet) -> None:
        super().__init__(people)
        self.sheet = sheet
        self.identifying = identifying_columns(people, sheet)

    def grade_columns(self) -> Iterator[GradeColumn]:
        if not self.identifying:
            raise self.grid.error(
                "this worksheet has no e-mail addresses, ID numbers or usernames. If marking is anonymous, reveal the "
                "students' identities in Moodle and download it again. Otherwise use the gradebook's export."
            )
        if self.sheet.maximum is None:
            raise self.grid.error(
                "this worksheet has no maximum grade. In the assignment's settings, set the type of grade to Point, "
                "and download it again."
            )
        maxima = {row[self.sheet.maximum] for _, row in self.grid.rows} - {""}
        if len(maxima) > 1:
            raise self.grid.error("its rows have different maximum grades. Download the worksheet again.")
        yield GradeColumn(self.sheet.grade, (), "".join(maxima))

    def obstacle(self, row: Cells) -> str:
        if self.sheet.changeable is not None and row[self.sheet.changeable].casefold() in self._NO:
            return "Has a grade that is locked or overridden"
        return ""

    def caution(self, row: Cells) -> str:
        if any(map(str.isdigit, graded := row[self.sheet.graded])) and not iso_time(graded):
            return (
                f"Was last graded at a time that cannot be read, {quoted(graded)}. Moodle will skip this student "
                "unless you allow the upload to update records that were modified more recently."
            )
        return ""

    def import_table(self, grade: int, rows: Table) -> Table:
        # Without the column of comments, Moodle leaves them alone.
        header, *body = self._only([self.sheet.participant, grade, self.sheet.graded], rows)
        # Moodle writes these times in the user's language, but reads them only in English or as figures.
        return [header, *([participant, text, iso_time(graded) or "-"] for participant, text, graded in body)]


def export_of(grid: Grid) -> Export | None:
    people = People(grid)
    if sheet := worksheet_of(grid):
        return MoodleWorksheet(people, sheet)
    if people.is_canvas:
        return Canvas(people)
    if not people.identifying:
        return None
    if "endoflineindicator" in people.headings or any(map(Brightspace.COLUMN.fullmatch, grid.header)):
        return Brightspace(people)
    if any(map(Blackboard.COLUMN.fullmatch, grid.header)) or {"username", "lastaccess"} <= {*people.headings}:
        return Blackboard(people)
    if _download_stamp(people) is not None or any(heading.lower().endswith(" (real)") for heading in grid.header):
        return MoodleGrades(people)
    return None


def _download_stamp(people: People) -> int | None:
    """Moodle's last column, `Last downloaded from this course` in the user's language."""
    grid = people.grid
    if "lastdownloadedfromthiscourse" in people.headings:
        return people.headings.index("lastdownloadedfromthiscourse")
    last = max((position for position, heading in enumerate(grid.header) if heading), default=0)
    is_stamp = last not in people.identifying and all(_STAMP.fullmatch(row[last]) for _, row in grid.rows)
    return last if grid.rows and is_stamp else None


def _ungrouped(maximum: str) -> str:
    return maximum.replace(",", "") if _THOUSANDS.fullmatch(maximum) else maximum
