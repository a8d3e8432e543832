"""Time `quizgen generate` against R/exams' exams2html."""

import tempfile

from r_exams import PROBLEMS, race
from timing import QUIZGEN, compile_bytecode, timed


def main() -> None:
    compile_bytecode()
    with tempfile.TemporaryDirectory() as scratch:
        generate = [*QUIZGEN, "generate", *PROBLEMS, "--format", "html", "--students"]
        race(lambda students: timed([*generate, students], tempfile.mkdtemp(dir=scratch)), "exams2html", scratch)


if __name__ == "__main__":
    main()
