import mpmath
import pytest

from quizgen.topic.distributions import f_tail
from quizgen.topic.nested import f_critical, t_critical


def tail(f, q, df):
    return mpmath.betainc(df / 2, q / 2, 0, df / (df + q * f), regularized=True)


def conclusion(rejected):
    """How the right option starts."""
    if not rejected:
        return "There is too little"
    return [
        f"There is enough evidence to conclude that {yes}" for yes in ("at least", "they are related", "they differ")
    ]


@pytest.mark.parametrize("q", range(1, 7))
def test_tails_and_critical_values_agree_with_the_incomplete_beta_function(q):
    for df in range(1, 61):
        for f in (0, 0.3, 1, 7):
            assert f_tail(f, q, df) == pytest.approx(float(tail(f, q, df)), abs=1e-11)
        # The true point rounds to this, with room to spare for another platform's floating point.
        critical = float(f_critical(q, df))
        assert tail(critical - 0.0049999, q, df) > 0.05 > tail(critical + 0.0049999, q, df)


def test_t_is_two_sided():
    for df in range(1, 61):
        critical = float(t_critical(df))
        assert tail((critical - 0.0004999) ** 2, 1, df) > 0.05 > tail((critical + 0.0004999) ** 2, 1, df)


def test_values_from_printed_tables():
    assert [float(f_critical(*dfs)) for dfs in ((1, 7), (2, 20), (3, 30), (4, 60))] == [5.59, 3.49, 2.92, 2.53]
    assert [float(t_critical(df)) for df in (10, 20, 30)] == [2.228, 2.086, 2.042]
