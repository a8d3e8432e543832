"""Time `quizgen compare` against a statsmodels script, as whole processes."""

import random
import sys
import tempfile
from pathlib import Path

from timing import QUIZGEN, compile_bytecode, median, timed

ROWS, COLUMNS = 10_000, 20
PEER = """
import sys, pandas, statsmodels.formula.api as smf
data = pandas.read_csv(sys.argv[1])
for formula in sys.argv[2:]:
    fit = smf.ols(formula, data).fit()
    print(fit.nobs, fit.df_resid, fit.ssr, fit.centered_tss, fit.rsquared, fit.rsquared_adj)
"""


def main() -> None:
    compile_bytecode()
    chance = random.Random(1)
    names = [f"x{i}" for i in range(COLUMNS)]
    rows = [",".join(f"{chance.gauss(50, 20):.2f}" for _ in range(COLUMNS + 1)) for _ in range(ROWS)]
    formulas = [f"y ~ {' + '.join(names[:size])}" for size in (COLUMNS // 2, COLUMNS)]
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, "data.csv")
        data.write_text("\n".join([",".join(["y", *names]), *rows]))
        ours = median([timed([*QUIZGEN, "compare", data, *formulas]) for _ in range(5)])
        peer = median([timed([sys.executable, "-c", PEER, data, *formulas]) for _ in range(5)])
    print(f"quizgen:     {ours}\nstatsmodels: {peer}\nquizgen takes {ours.wall / peer.wall:.2f} times as long")


if __name__ == "__main__":
    main()
