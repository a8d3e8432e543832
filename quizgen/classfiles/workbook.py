"""The sheets of an xlsx, xls or ods workbook, as rows of text."""

import marshal
import os
import re
import subprocess
import sys
import zipfile
import zlib
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from quizgen.classfiles import limits, workbook_process
from quizgen.classfiles.grid import Row, wrong_file
from quizgen.errors import QuizgenError

_FORMULA_WITHOUT_RESULT = re.compile(rb"</f>\s*(?:<v\s*/>|<v></v>)?\s*</c>")
_ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")  # it is kept in the same container as an xls
_DAMAGED = "a damaged workbook, or another kind of document"


def read_workbook(path: Path, data: bytes) -> list[tuple[str, list[Row]]]:
    """The name and the rows of each visible sheet."""
    try:
        kind = _archive_kind(path, data) if data.startswith(b"PK") else "xlsx" if _ENCRYPTED_XLSX in data else "xls"
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise wrong_file(path, _DAMAGED) from None
    caps = (limits.MOST_CELLS, limits.MOST_BYTES, limits.MOST_WORKBOOK_MEMORY)
    with TemporaryDirectory() as folder:
        # calamine says what is wrong with a workbook only if the name tells it the format.
        (copy := Path(folder, f"workbook.{kind}")).write_bytes(data)
        result = subprocess.run(
            [sys.executable, "-P", workbook_process.__file__, copy, *map(str, caps)],
            capture_output=True,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "RUST_BACKTRACE": "0"},
        )
    if result.returncode == workbook_process.ENCRYPTED:
        raise QuizgenError(f"{path}: this workbook is encrypted. Save a copy without the password.")
    if result.returncode == workbook_process.TOO_LARGE or b"memory allocation" in result.stderr:
        raise QuizgenError(
            f"{path}: this workbook is damaged, or expands past the limit of {limits.MOST_CELLS:,} cells or "
            f"{limits.MOST_BYTES // 10**6} MB. Delete any stray cell far from the table, or save the table as CSV."
        )
    if result.returncode:
        raise wrong_file(path, _DAMAGED)
    sheets: list[tuple[str, list[Row]]] = marshal.loads(result.stdout)
    return sheets


def _archive_kind(path: Path, data: bytes) -> str:
    """The format of a zipped workbook that is fit to open."""
    archive = zipfile.ZipFile(BytesIO(data))
    names = [name.replace("\\", "/").lower() for name in archive.namelist()]
    if "word/document.xml" in names:
        raise wrong_file(path, "a Word document")
    if "content.xml" not in names and not any(name.startswith("xl/") for name in names):
        raise wrong_file(path, "a zip archive that is no workbook (unpack it, if the table is inside)")
    limits.check_bytes(path, sum(member.file_size for member in archive.infolist()))
    for name, member in zip(names, archive.infolist(), strict=True):
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with archive.open(member) as sheet:
                _check_formulas(path, sheet.read(member.file_size))
    return "ods" if "content.xml" in names else "xlsb" if "xl/workbook.bin" in names else "xlsx"


def _check_formulas(path: Path, sheet: bytes) -> None:
    """A program that writes formulas without working them out leaves cells that calamine reads as blank."""
    for formula in _FORMULA_WITHOUT_RESULT.finditer(sheet):
        cell = sheet[sheet.rfind(b"<c ", 0, formula.start()) : formula.start()]
        if b't="str"' not in cell:  # otherwise its result is an empty text
            place = re.search(rb' r="(\w+)"', cell)
            raise QuizgenError(
                f"{path}{f', cell {place[1].decode()}' if place else ''}: a formula has no saved result. "
                "Open the workbook in a spreadsheet program and save it again."
            )
