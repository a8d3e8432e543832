"""What the Canvas and QTI 2.1 packages share: their XML, and one variant of one problem."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

from markupsafe import Markup
from msgspec.structs import replace

from quizgen.exports.job import Job
from quizgen.exports.png import figure_png
from quizgen.marking.feedback import band_feedback, option_feedback
from quizgen.pages.blocks import blocks_html, linked_files
from quizgen.pages.dialects import Dialect, Picture
from quizgen.pages.environment import layout
from quizgen.pages.markup import inline_html, literal_markdown
from quizgen.pages.view import Section, section
from quizgen.pages.xml_files import xml_bytes
from quizgen.problem.model import Band, Block, Figure, NumberPart, Option, Problem, Table, Text, total_points
from quizgen.problem.numbers import Number

PNG = Picture("png", figure_png)


def xml_file(layout_name: str, **values: Any) -> bytes:
    return xml_bytes(layout(layout_name).render(values))


@dataclass(frozen=True)
class Variant:
    """It is known by its number, never by the student whose line of the record it is."""

    set_id: str
    problem_number: int
    number: int
    problem: Problem
    dialect: Dialect

    @property
    def identifier(self) -> str:
        return f"q{self.set_id}_p{self.problem_number}_v{self.number}"

    @property
    def title(self) -> str:
        return f"{self.problem.title}, variant {self.number}"

    @property
    def points(self) -> Number:
        return total_points(self.problem.parts)

    @cached_property
    def stem(self) -> str:
        """How its files' names start. Canvas finds a file by the end of its path, so no two variants share one."""
        return f"problem{self.problem_number}-{sha256(self.identifier.encode()).hexdigest()[:12]}"

    @cached_property
    def asked(self) -> Section:
        return section(self.problem, solution=False)

    def files(self) -> dict[str, bytes]:
        """Only the question's. An LMS may let a student open any file of a package before they have answered."""
        return linked_files(self.asked.asked_blocks, self.stem, self.dialect.picture)

    def blocks(self, blocks: Iterable[Block]) -> Markup:
        return Markup(blocks_html(blocks, self.stem, self.dialect))

    def solution_blocks(self, blocks: Iterable[Block]) -> Markup:
        return self.blocks([_without_file(block) for block in blocks])

    def inline(self, markdown: str) -> Markup:
        return Markup(inline_html(markdown, self.dialect.maths))

    def solution(self) -> Markup:
        return Markup(layout("qti-solution.html.j2").render(variant=self, solved=section(self.problem, solution=True)))

    def band_feedback(self, part: NumberPart, band: Band) -> Markup:
        return self.inline(band_feedback(part, band, self.problem.notes))

    def option_feedback(self, option: Option) -> Markup:
        return self.inline(option_feedback(option, self.problem.notes))


def _without_file(block: Block) -> Block:
    """A figure is told in words, and data are printed whole."""
    if isinstance(block, Figure):
        return Text(f"*A figure, in words:* {literal_markdown(block.alt)}")
    return replace(block, csv_header=()) if isinstance(block, Table) else block


def variants(job: Job, position: int, dialect: Dialect) -> Iterator[Variant]:
    for number, problem in enumerate(job.sheet(position).problems, 1):
        yield Variant(job.identifier, number, position + 1, problem, dialect)
