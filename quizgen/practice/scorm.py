"""The practice page as a SCORM 1.2 package."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from quizgen.files import PathLike, file_errors
from quizgen.pages.environment import layout
from quizgen.pages.xml_files import xml_bytes
from quizgen.practice.drills import Folders, find_drills
from quizgen.practice.page import SIGNATURE, checked_target, page_html, page_title, progress_key, save
from quizgen.zips import add_file


@file_errors()
def practice_scorm(
    path: PathLike,
    templates: str | Sequence[str] = (),
    *,
    bank: Folders = None,
    seed: str | int | None = None,
    variants: int = 20,
) -> Path:
    """Write a package whose page keeps its progress in the LMS, and reports a percentage."""
    target, drills = checked_target(path, ".zip"), find_drills(templates, bank, seed)
    manifest = layout("practice-manifest.xml.j2").render(title=page_title(drills), key=progress_key(*drills))
    package = BytesIO()
    with ZipFile(package, "w") as archive:
        archive.comment = SIGNATURE.encode()
        add_file(archive, "imsmanifest.xml", [xml_bytes(manifest)])
        add_file(archive, "index.html", [page_html(drills, variants, scorm=True).encode()])
    return save(target, package.getvalue())
