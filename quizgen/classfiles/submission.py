"""One student's answers, as they came in."""

from quizgen.problem.model import Data


class Submission(Data, frozen=True):
    file: str  # its name, without the folder
    row: int  # 0 for a file of one student
    identifiers: tuple[str, ...]
    answers: dict[str, str]  # by part label; every part that the file lists, blank or not
    times: tuple[str, ...] = ()  # ISO 8601; two (month first, day first) when the file leaves the order open
    lms_id: str = ""
    name: str = ""
    withheld: str = ""  # why it is not graded
    remark: str = ""  # why it is graded, yet goes to review
    from_key: bool = False  # whether its file has the columns that only key.csv has

    @property
    def file_names(self) -> tuple[str, str]:
        """A hand-in, and the folder it came in."""
        return self.file, self.file.partition("/")[0]
