"""One student's sheet and worked solution."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from markupsafe import Markup

from quizgen.pages.blocks import linked_files
from quizgen.pages.environment import layout
from quizgen.pages.wording import answer_rule
from quizgen.problem.model import Part, Problem, shown_blocks

FORMATS = ("html", "md")


def lookup_key(set_id: str, identifier: str) -> str:
    """The same steps as `lookupKey` in hand-in.js."""
    plain = unicodedata.normalize("NFKC", identifier).strip().lower().removeprefix("#")
    plain = re.sub(r"^0+(?=[0-9]+$)", "", plain)
    return sha256(f"{set_id} {plain}".encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Sheet:
    title: str
    instructions: str
    student: str
    name: str
    file_stem: str
    problems: tuple[Problem, ...]
    decimal_mark: str | None = None
    set_id: str = ""  # goes into the answers file that the sheet saves
    aliases: tuple[str, ...] = ()  # a file saved from class.html names the student as they typed it
    carries: bool = True  # whether a carried answer earns anything

    @property
    def lookup_keys(self) -> list[str]:
        return [lookup_key(self.set_id, name) for name in dict.fromkeys((self.student, *self.aliases))]

    @property
    def paragraphs(self) -> list[str]:
        return [text.strip() for text in self.instructions.split("\n\n") if text.strip()]

    @property
    def parts(self) -> list[Part]:
        return [part for problem in self.problems for part in problem.parts]

    @property
    def answer_rule(self) -> str:
        return answer_rule(self.decimal_mark, carries=self.carries)

    def render(self, format: str, *, solution: bool) -> str:
        name = "solution" if solution and format == "html" else "sheet"
        return layout(f"{name}.{format}.j2").render(sheet=self, solution=solution)

    @cached_property
    def problems_html(self) -> Markup:
        return Markup(layout("problems.html.j2").render(problems=self.problems))

    def stem(self, number: int) -> str:
        """How the names of a problem's data and figure files start."""
        return f"{self.file_stem}.problem{number}"

    def files(self, format: str, *, solution: bool) -> dict[str, bytes]:
        """The page, and the files it links to. An HTML page has those inside it."""
        files = {f"{self.file_stem}.{format}": self.render(format, solution=solution).encode()}
        for number, problem in enumerate(self.problems if format == "md" else (), 1):
            files |= linked_files(shown_blocks(problem, solution=solution), self.stem(number))
        return files
