"""Time `quizgen generate` against R/exams' exams2html on three matching problems."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from timing import QUIZGEN, compile_bytecode, median, timed

PROBLEMS = ["same-sample", "rank-deficient", "missing-cases"]
PEER = Path(__file__).resolve().parent / "peer"
CLASS, PEER_CLASS = 1000, 100


def has_r_exams() -> bool:
    if not shutil.which("Rscript"):
        return False
    return subprocess.run(["Rscript", "-e", "library(exams)"], capture_output=True).returncode == 0


def exams2html(students: int) -> list[str]:
    files = ", ".join(f'"{name.replace("-", "_")}.Rmd"' for name in PROBLEMS)
    return ["Rscript", "-e", f'exams::exams2html(c({files}), n = {students}, dir = "r", edir = "{PEER}")']


def main() -> None:
    compile_bytecode()
    with tempfile.TemporaryDirectory() as scratch:
        ours = {}
        for students in (1, CLASS):
            command = [*QUIZGEN, "generate", *PROBLEMS, "--students", students, "--format", "html", "--out"]
            ours[students] = median([timed([*command, f"{students}-{run}"], scratch) for run in range(3)])
            print(f"quizgen, {students:5} students: {ours[students]}")
        if not has_r_exams():
            print("R/exams is not installed, so quizgen was timed alone.")
            return
        one, many = (timed(exams2html(students), scratch) for students in (1, PEER_CLASS))
        print(f"R/exams, {1:5} students: {one}\nR/exams, {PEER_CLASS:5} students: {many}")

    def scaled(first: float, hundred: float) -> float:
        """R's start-up is counted once, not ten times."""
        return first + (hundred - first) * (CLASS - 1) / (PEER_CLASS - 1)

    wall, cpu = scaled(one.wall, many.wall) / ours[CLASS].wall, scaled(one.cpu, many.cpu) / ours[CLASS].cpu
    print(f"{CLASS} students: quizgen is {wall:.0f} times as fast in wall time, {cpu:.0f} times in CPU time")
    print(f"One student: {one.wall / ours[1].wall:.1f} times as fast")


if __name__ == "__main__":
    main()
