"""How many typed answers a second are read, and marked with `quizgen.check_answer`."""

import random
import time
from collections.abc import Callable
from fractions import Fraction

import quizgen
from quizgen.reading.reader import read_number

ANSWERS, RUNS = 20_000, 5
# A form of answer, and the rate that it should reach.
FORMS = {
    "plain decimals": ("{key:.3f}", 100_000),
    "wrong decimals": ("0.0{df:02}", 100_000),
    "fractions": ("{top}/{bottom}", 10_000),
    "expressions": ("1-({rss}/{df})/({sst}/{total_df})", 10_000),
    "labelled, pasted": ("adj R² ≈ {key:.3f}.", 10_000),
    "TeX": (r"$1-\frac{{{rss}/{df}}}{{{sst}/{total_df}}}$", 10_000),
    "shown work": ("adj = 1 - {mse:.2f}/{mst:.2f} = {key:.3f}", 10_000),
}


def answers(form: str) -> list[tuple[str, Fraction]]:
    """Answers, each with a key of its own, so that no cache can help."""
    rng, made = random.Random(0), []
    for _ in range(ANSWERS):
        df, sst = rng.randint(8, 60), rng.randint(5_000, 30_000)
        total_df, rss = df + rng.randint(1, 4), rng.randint(sst // 10, sst // 2)
        key = 1 - Fraction(rss, df) / Fraction(sst, total_df)
        sums = {"rss": rss, "df": df, "sst": sst, "total_df": total_df, "mse": rss / df, "mst": sst / total_df}
        made.append((form.format(key=float(key), top=key.numerator, bottom=key.denominator, **sums), key))
    return made


def rate(job: Callable[[str, Fraction], object], work: list[tuple[str, Fraction]]) -> float:
    """The median over the runs, in CPU time."""
    seconds = []
    for _ in range(RUNS):
        start = time.process_time()
        for typed, key in work:
            job(typed, key)
        seconds.append(time.process_time() - start)
    return len(work) / sorted(seconds)[RUNS // 2]


def main() -> None:
    print(f"{'Answers a second':18}{'read_number':>14}{'check_answer':>14}{'target':>10}")
    for name, (form, target) in FORMS.items():
        work = answers(form)
        verdicts = {quizgen.check_answer(typed, key, "proportion").verdict for typed, key in work}
        assert verdicts == {"incorrect" if name.startswith("wrong") else "correct"}, name
        reading = rate(lambda typed, _: read_number(typed, percent=True), work)
        marking = rate(lambda typed, key: quizgen.check_answer(typed, key, "proportion"), work)
        verdict = "  missed" if min(reading, marking) < target else ""
        print(f"{name:18}{reading:14,.0f}{marking:14,.0f}{target:10,}{verdict}")


if __name__ == "__main__":
    main()
