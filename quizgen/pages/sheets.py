"""One student's sheet and worked solution."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from markupsafe import Markup

from quizgen.pages.blocks import linked_files
from quizgen.pages.environment import layout
from quizgen.pages.wording import answer_rule
from quizgen.problem.model import Option, Part, Problem, shown_blocks

FORMATS = ("html", "md")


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

    @property
    def paragraphs(self) -> list[str]:
        return [text.strip() for text in self.instructions.split("\n\n") if text.strip()]

    @property
    def parts(self) -> list[Part]:
        return [part for problem in self.problems for part in problem.parts]

    @property
    def answer_rule(self) -> str:
        return answer_rule(self.decimal_mark)

    def render(self, format: str, *, solution: bool) -> str:
        name = "solution" if solution and format == "html" else "sheet"
        return layout(f"{name}.{format}.j2").render(sheet=self, solution=solution)

    @cached_property
    def problems_html(self) -> Markup:
        return Markup(layout("problems.html.j2").render(problems=self.problems, part_html=_part_html))

    def stem(self, number: int) -> str:
        """How the names of a problem's data and figure files start."""
        return f"{self.file_stem}.problem{number}"

    def files(self, format: str, *, solution: bool) -> dict[str, bytes]:
        """The page, and the files it links to. An HTML page has those inside it."""
        files = {f"{self.file_stem}.{format}": self.render(format, solution=solution).encode()}
        for number, problem in enumerate(self.problems if format == "md" else (), 1):
            files |= linked_files(shown_blocks(problem, solution=solution), self.stem(number))
        return files


def _part_html(number: int, part: Part) -> str:
    """Only what is asked is passed on: no key can reach the sheet, and many students' parts are then the same."""
    options = tuple([Option(option.letter, option.text) for option in part.options])
    asked = Part("", part.prompt, part.kind, part.points, "", "", None, part.places, part.may_be_undefined, (), options)
    return _fields_html(f"{number}{part.letter}", asked)


@lru_cache(maxsize=4096)
def _fields_html(label: str, asked: Part) -> str:
    fields = layout("fields.html.j2").module.answer_fields(label, asked)  # type: ignore[attr-defined]
    return f'<div class="part"><h3>{label}</h3>\n{fields}</div>'
