"""The folder that the markdown and html exports share: problems, and solutions apart from them."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from quizgen.exports.job import Job
from quizgen.pages.sheets import Sheet

# A sheet, and whether its solution is wanted, to the page and the files it links to.
PageFiles: TypeAlias = Callable[[Sheet, bool], dict[str, bytes]]

_FOLDERS = {"problems": False, "solutions": True}


def write_pages(job: Job, page_files: PageFiles) -> list[str]:
    for folder in _FOLDERS:
        (job.target / folder).mkdir(parents=True)
    notes = ["Give students only what is in problems. A page takes no answers, so collect those as usual."]
    if max(job.each(partial(_write_sheet, page_files))) > 1:
        notes.append("Figures and data are files beside each page. After pasting a page, upload and link them.")
    return notes


def _write_sheet(page_files: PageFiles, job: Job, position: int) -> int:
    """Returns how many files the solution has, which links to all that the problems do."""
    sheet = job.sheet(position)
    for folder, solution in _FOLDERS.items():
        files = page_files(sheet, solution)
        for name, data in files.items():
            (job.target / folder / name).write_bytes(data)
    return len(files)
