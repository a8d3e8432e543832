"""Time `quizgen export --to pdf` for a class, in units of the time that Python takes to import SymPy."""

import sys
import tempfile

from r_exams import PROBLEMS, ROUNDS
from timing import QUIZGEN, compile_bytecode, median, timed

CLASS, TARGET = 300, 40


def main() -> None:
    compile_bytecode()
    with tempfile.TemporaryDirectory() as scratch:
        timed([*QUIZGEN, "generate", *PROBLEMS, "--students", CLASS, "--out", "set"], scratch)
        imports, exports = [], []
        for _ in range(ROUNDS):
            imports += [timed([sys.executable, "-c", "import sympy"]) for _ in range(5)]
            exports.append(timed([*QUIZGEN, "export", "set", "--to", "pdf"], scratch))
    unit, ours = median(imports), median(exports)
    print(f"import sympy:      {unit}\nPDF, {CLASS} students: {ours}")
    print(f"{ours.wall / unit.wall:.0f} times as long in wall time; the target is at most {TARGET}")


if __name__ == "__main__":
    main()
