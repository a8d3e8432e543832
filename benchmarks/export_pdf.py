"""Time `quizgen export --to pdf` for a class, in units of the time that Python takes to import SymPy."""

import sys
import tempfile

from r_exams import PROBLEMS
from timing import QUIZGEN, compile_bytecode, median, timed

CLASS, TARGET = 300, 40


def main() -> None:
    compile_bytecode()
    with tempfile.TemporaryDirectory() as scratch:
        timed([*QUIZGEN, "generate", *PROBLEMS, "--students", CLASS, "--out", "set"], scratch)
        unit = median([timed([sys.executable, "-c", "import sympy"]) for _ in range(9)])
        ours = median([timed([*QUIZGEN, "export", "set", "--to", "pdf"], scratch) for _ in range(3)])
    print(f"import sympy:      {unit}\nPDF, {CLASS} students: {ours}")
    print(f"{ours.wall / unit.wall:.0f} times as long in wall time; the target is at most {TARGET}")


if __name__ == "__main__":
    main()
