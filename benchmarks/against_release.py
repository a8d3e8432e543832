"""Time `generate` against another install of quizgen: `python against_release.py PATH/TO/ITS/python`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from r_exams import PROBLEMS
from timing import Timing, compile_bytecode, median, timed

ROUNDS = 7


def generate(python: str, students: int, out: Path) -> Timing:
    command = [python, "-m", "quizgen", "generate", *PROBLEMS, "--format", "html", "--students", students, "--out", out]
    return timed(command, out.parent)


def main() -> None:
    pythons = {"this": sys.executable, "other": str(Path(sys.argv[1]).absolute())}
    compile_bytecode()
    subprocess.run(
        [pythons["other"], "-c", "import timing; timing.compile_bytecode()"], cwd=Path(__file__).parent, check=True
    )
    for students in (1, 1000):
        runs: dict[str, list[Timing]] = {name: [] for name in pythons}
        for _ in range(ROUNDS):
            for name, python in pythons.items():
                with tempfile.TemporaryDirectory() as scratch:
                    runs[name].append(generate(python, students, Path(scratch, "set")))
        this, other = map(median, runs.values())
        print(f"{students:5} students: this {this}; other {other}")
        print(f"  {this.cpu / other.cpu:.2f} of its CPU time, {this.wall / other.wall:.2f} of its wall time")


if __name__ == "__main__":
    main()
