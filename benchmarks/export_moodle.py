"""Time generating and exporting a Moodle quiz against R/exams' exams2moodle."""

import tempfile

from r_exams import PROBLEMS, race
from timing import QUIZGEN, compile_bytecode, timed


def main() -> None:
    compile_bytecode()
    with tempfile.TemporaryDirectory() as scratch:
        # Exporting a quiz generates fresh variants. Like exams2moodle, that writes no sheets.
        timed([*QUIZGEN, "generate", *PROBLEMS, "--students", "1", "--out", "set"], scratch)
        export = [*QUIZGEN, "export", "set", "--to", "moodle", "--variants"]
        race(lambda variants: timed([*export, variants], scratch), "exams2moodle", scratch)


if __name__ == "__main__":
    main()
