"""`preview` of a set file: a few sheets, with nothing written."""

from collections.abc import Iterable
from secrets import token_hex

from quizgen.classfiles.roster import numbered_students
from quizgen.files import PathLike, file_errors
from quizgen.issuing.drawing import Drawer
from quizgen.pages.issued import sheet_of
from quizgen.pages.sheets import Sheet
from quizgen.record.record import Header


@file_errors()
def preview_set(
    path: PathLike, *, bank: PathLike | Iterable[PathLike] | None = None, draws: int = 1, seed: str | int | None = None
) -> list[Sheet]:
    """With a seed, these are the sheets that `generate --students` gives."""
    drawer = Drawer.of(path, bank)
    drawer.check()
    header = Header(token_hex(16) if seed is None else str(seed), drawer.spec, tuple(numbered_students(draws)))
    return [sheet_of(header, student, drawer.draw(header.seed, student.id)) for student in header.students]
