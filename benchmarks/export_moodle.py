"""Time generating and exporting a Moodle quiz against R/exams' exams2moodle."""

import tempfile
from pathlib import Path

from r_exams import PROBLEMS, race
from timing import QUIZGEN, compile_bytecode, timed

ROSTER = Path(__file__).resolve().parent.parent / "examples/roster.csv"


def main() -> None:
    compile_bytecode()
    with tempfile.TemporaryDirectory() as scratch:
        # Exporting a set that has a roster generates fresh variants. Like exams2moodle, that writes no sheets.
        timed([*QUIZGEN, "generate", *PROBLEMS, "--roster", ROSTER, "--out", "set"], scratch)
        export = [*QUIZGEN, "export", "set", "--to", "moodle", "--variants"]
        race(lambda variants: timed([*export, variants], scratch), "exams2moodle", scratch)


if __name__ == "__main__":
    main()
