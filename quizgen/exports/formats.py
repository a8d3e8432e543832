"""The export formats. Each is written by the module of its name."""

from typing import NamedTuple


class Format(NamedTuple):
    usual_name: str  # of the file, or of the folder if it has no suffix
    is_quiz: bool  # whether an LMS deals its variants out at random


FORMATS = {
    "markdown": Format("markdown", is_quiz=False),
    "html": Format("html", is_quiz=False),
    "pdf": Format("pdf", is_quiz=False),
    "moodle": Format("moodle.xml", is_quiz=True),
    "canvas": Format("canvas.zip", is_quiz=True),
    "qti21": Format("qti21.zip", is_quiz=True),
}
