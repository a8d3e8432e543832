"""Time `quizgen grade`, with feedback pages and the report, against importing SymPy."""

import shutil
import sys
import tempfile
from pathlib import Path

from timing import QUIZGEN, compile_bytecode, median, timed

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from simulation import simulate
from support import write_csv

TWENTY_PARTS = ["same-sample", "rank-deficient", "spot-the-error"]


def main() -> None:
    compile_bytecode()
    yardstick = median([timed([sys.executable, "-c", "import sympy"]) for _ in range(7)])
    print(f"import sympy:          {yardstick}")
    timings = {}
    for students in (30, 1000, 10_000):
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch, "set")
            timed([*QUIZGEN, "generate", *TWENTY_PARTS, "--students", students, "--format", "html", "--out", out])
            answers = write_csv(Path(scratch, "answers.csv"), simulate(out, 1).rows)
            runs = []
            for _ in range(3):
                runs.append(timed([*QUIZGEN, "grade", out, answers]))
                shutil.rmtree(out / "instructor/grades")
                (out / "instructor/submissions.jsonl").unlink()
            timings[students] = median(runs)
        print(
            f"grade, {students:5} students: {timings[students]}  {timings[students].wall / yardstick.wall:.1f} imports"
        )
    print(f"Ten times the class takes {timings[10_000].wall / timings[1000].wall:.1f} times as long")


if __name__ == "__main__":
    main()
