"""Run as a script: it writes the visible sheets of a workbook to standard output, as rows of text.

A damaged workbook, or a small one that expands hugely, can make calamine abort or fill the memory. In a process of
its own, with a cap on memory, that ends as an exit status.
"""

import marshal
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

DAMAGED, ENCRYPTED, TOO_LARGE = 11, 12, 13
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def number_text(number: float) -> str:
    """The 15 digits that a spreadsheet keeps, in a form that means the same under either decimal mark."""
    if abs(number) < 1e18 and number == int(number):
        return str(int(number))
    text = f"{number:.15g}"
    if "e-" in text and abs(number) > 1e-20:
        return f"{Decimal(text):f}"
    return f"{text}0" if _LIKE_THOUSANDS.fullmatch(text) else text


def cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return number_text(cell)
    if isinstance(cell, CellError):
        return cell.value or "#ERROR!"
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(cell)  # a whole number, or a date or time in ISO form


def read_sheets(path: str, most_cells: int, most_characters: int) -> list[tuple[str, list[tuple[int, list[str]]]]]:
    workbook = CalamineWorkbook.from_path(path)
    sheets = []
    cells = characters = 0
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
        if sheet.start is None:
            continue
        if (cells := cells + sheet.height * sheet.width) > most_cells:
            raise MemoryError
        rows = []
        stored: Iterable[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for number, values in enumerate(stored, 1):
            if values.count("") < len(values) and any(row := list(map(cell_text, values))):
                if (characters := characters + sum(map(len, row))) > most_characters:
                    raise MemoryError
                rows.append((number, row))
        sheets.append((about.name, rows))
    return sheets


def main() -> int:
    most_cells, most_characters, most_memory = map(int, sys.argv[2:])
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # a lower cap is already in force, or the system has none
            resource.setrlimit(resource.RLIMIT_AS, (most_memory, most_memory))
    try:
        sys.stdout.buffer.write(marshal.dumps(read_sheets(sys.argv[1], most_cells, most_characters)))
    except PasswordError:
        return ENCRYPTED
    except MemoryError:
        return TOO_LARGE
    except CalamineError as error:
        return TOO_LARGE if "limit exceeded" in str(error) else DAMAGED
    return 0


if __name__ == "__main__":
    sys.exit(main())
