"""Time every command, and every export format, on classes of 1, 30, 1,000 and 10,000."""

import sys
import tempfile
from pathlib import Path

from r_exams import PROBLEMS
from timing import QUIZGEN, compile_bytecode, median, timed

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from simulation import simulate
from support import write_csv

SIZES = (1, 30, 1000, 10_000)
FORMATS = ("markdown", "html", "moodle", "canvas", "qti21", "pdf")


def timings_for(students: int) -> dict:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "set")
        timings = {"generate": timed([*QUIZGEN, "generate", *PROBLEMS, "--students", students, "--out", out])}
        answers = write_csv(Path(scratch, "answers.csv"), simulate(out, 1).rows)
        timings["check"] = median([timed([*QUIZGEN, "check", out, f"s{students:03}", "1a=8"]) for _ in range(9)])
        timings["grade"] = timed([*QUIZGEN, "grade", out, answers])
        timings["regrade"] = timed([*QUIZGEN, "regrade", out])
        for format in FORMATS:
            with tempfile.TemporaryDirectory() as exports:
                export = [*QUIZGEN, "export", out, "--to", format, "--out", Path(exports, "export")]
                timings[f"export {format}"] = timed(export)
    return timings


def main() -> None:
    compile_bytecode()
    yardstick = median([timed([sys.executable, "-c", "import sympy"]) for _ in range(9)]).wall
    help = median([timed([*QUIZGEN, "--help"]) for _ in range(9)]).wall
    print(f"import sympy: {yardstick:.3f} s; --help: {help:.3f} s, or {help / yardstick:.2f} imports")
    small, *_, thousand, largest = table = [timings_for(students) for students in SIZES]
    print(f"{'seconds for':16}", *[f"{size:7,}" for size in SIZES], " ten times", "   MB")
    for name in small:
        growth = largest[name].wall / thousand[name].wall
        print(
            f"{name:16}", *[f"{row[name].wall:7.2f}" for row in table], f"{growth:10.1f} {largest[name].megabytes:5.0f}"
        )
    print(f"check, one of {SIZES[-1]:,}: {largest['check'].wall / yardstick:.2f} imports")


if __name__ == "__main__":
    main()
