"""Time generating and exporting a Moodle quiz against R/exams' exams2moodle, on three matching problems."""

import tempfile
from pathlib import Path

from generate import CLASS, PEER_CLASS, PROBLEMS, exams2html, has_r_exams
from timing import QUIZGEN, compile_bytecode, median, timed

ROSTER = Path(__file__).resolve().parent.parent / "examples/roster.csv"


def exams2moodle(variants: int) -> list[str]:
    return [word.replace("exams2html", "exams2moodle") for word in exams2html(variants)]


def main() -> None:
    compile_bytecode()
    with tempfile.TemporaryDirectory() as scratch:
        # Exporting a set that has a roster generates fresh variants. Like exams2moodle, that writes no sheets.
        timed([*QUIZGEN, "generate", *PROBLEMS, "--roster", ROSTER, "--out", "set"], scratch)
        export = [*QUIZGEN, "export", "--to", "moodle", "--variants", CLASS]
        ours = median([timed([*export, "set"], scratch) for _ in range(3)])
        alone = median([timed([*export, "set/instructor/exports/quiz-set"], scratch) for _ in range(3)])
        print(f"quizgen, {CLASS:5} variants: {ours}\nquizgen,   export alone: {alone}")
        if not has_r_exams():
            print("R/exams is not installed, so quizgen was timed alone.")
            return
        (Path(scratch) / "r").mkdir()
        one, many = (timed(exams2moodle(variants), scratch) for variants in (1, PEER_CLASS))
        print(f"R/exams, {1:5} variants: {one}\nR/exams, {PEER_CLASS:5} variants: {many}")
    # R's start-up is counted once, not ten times.
    share = (CLASS - 1) / (PEER_CLASS - 1)
    wall, cpu = one.wall + (many.wall - one.wall) * share, one.cpu + (many.cpu - one.cpu) * share
    print(
        f"{CLASS} variants: {wall / ours.wall:.0f} times as fast in wall time, {cpu / ours.cpu:.0f} times in CPU time"
    )


if __name__ == "__main__":
    main()
