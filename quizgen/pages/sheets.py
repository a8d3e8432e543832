"""One student's sheet and worked solution."""

from dataclasses import dataclass

from quizgen.pages.blocks import table_csv
from quizgen.pages.environment import layout
from quizgen.pages.wording import answer_rule
from quizgen.problem.model import Part, Problem, Table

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
        return layout(f"sheet.{format}.j2").render(sheet=self, solution=solution)

    def data_file(self, number: int) -> str:
        return f"{self.file_stem}.problem{number}.csv"

    def data_files(self) -> dict[str, str]:
        """The CSV files that the Markdown sheet links to. The HTML sheet has them inside it."""
        return {
            self.data_file(number): table_csv(block)
            for number, problem in enumerate(self.problems, 1)
            for block in problem.statement
            if isinstance(block, Table) and block.csv_header
        }
