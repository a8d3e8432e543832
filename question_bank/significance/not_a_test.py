"""Adjusted R² rises once F exceeds 1, which is well short of significance."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Option, Quantity, figure, greatest, less, series, template
from quizgen.problem.numbers import Number, decimal_text, rounded, usual_places
from quizgen.topic.data import share_of, total_sum_of_squares
from quizgen.topic.distributions import LEVEL, f_tail
from quizgen.topic.nested import (
    ASSUMPTIONS,
    DENOMINATOR,
    PLACES,
    REJECT,
    ask_for_decision,
    draw_f,
    f_critical,
    larger_rss,
    p_value_text,
    partial_f,
    t_critical,
)
from quizgen.topic.prediction import signed_text
from quizgen.topic.statistics import DEFINITIONS, Model, Sample, residual_df, residual_mean_square
from quizgen.topic.stories import STORIES, Predictor, Story
from quizgen.words import counted, listed

RISE_AS_TEST = {"adj-as-test": "Adjusted $R^2$ is a description of fit, not a significance test."}
NO_EFFECT = {"no-effect-proved": "A test can fail to detect an effect. It cannot show that there is none."}

# A true and a false statement on each point. A sheet shows one of the two, so that they cannot give each other away.
STATEMENTS = (
    (
        Option(
            "Adjusted $R^2$ can be computed whether or not the errors are normal.",
            "It is arithmetic on sums of squares. It is the test that relies on normality.",
            right=True,
        ),
        Option(
            "Adjusted $R^2$ cannot be computed unless the errors are normal.",
            "It is arithmetic on sums of squares, and assumes no distribution.",
            mistakes={"adj-needs-normality": "Adjusted $R^2$ assumes no distribution. It is the test that does."},
        ),
    ),
    (
        Option(
            "An addition that is significant at the 5% level always raises adjusted $R^2$.",
            "Every 5% critical value of $F$ is above 1.",
            right=True,
        ),
        Option(
            "An addition can be significant at the 5% level and still lower adjusted $R^2$.",
            "A significant $F$ is above 1, so adjusted $R^2$ rises.",
        ),
    ),
    (
        Option(
            "An addition can raise adjusted $R^2$ and have a p-value above 0.2.",
            "An $F$ just above 1 has a p-value of 0.3 or more.",
            right=True,
        ),
        Option(
            "A rise in adjusted $R^2$ shows that the addition is statistically significant.",
            "A rise needs only $F \\gt 1$, which is short of the critical value.",
            mistakes=RISE_AS_TEST,
        ),
    ),
    (
        Option(
            "With normal errors, a useless predictor raises adjusted $R^2$ in over a quarter of samples.",
            "It needs only $\\lvert t \\rvert \\gt 1$, which chance supplies at least 31.7% of the time.",
            right=True,
        ),
        Option(
            "With normal errors, a useless predictor raises adjusted $R^2$ in about one sample in twenty.",
            "That is how often it is significant at the 5% level. It raises adjusted $R^2$ about one time in three.",
        ),
    ),
    (
        Option(
            "A predictor with a real effect can lower adjusted $R^2$.",
            "In one sample, a small effect can be hidden by noise.",
            right=True,
        ),
        Option(
            "An addition that is not significant has been shown to have no effect.",
            "The sample may just be too small to detect the effect.",
            mistakes=NO_EFFECT,
        ),
    ),
    (
        Option(
            "The larger model's adjusted $R^2$ alone does not determine the p-value of the addition.",
            "The p-value depends on how well the smaller model fitted, too.",
            right=True,
        ),
        Option(
            "The p-value of the addition can be found by subtracting adjusted $R^2$ from 1.",
            "That gives a ratio of two mean squares, not a probability.",
            mistakes={"adj-as-p-value": "One minus adjusted $R^2$ is a ratio of two mean squares, not a p-value."},
        ),
    ),
)


@dataclass
class Setting:
    story: Story
    n: int
    kept: list[Predictor]
    added: list[Predictor]
    small: str  # the two labels
    large: str

    @property
    def df(self) -> int:
        return self.n - len(self.kept + self.added) - 1


@dataclass
class Test:
    f: Quantity
    q: Quantity
    df: Quantity
    statistic: Quantity  # F, or the size of t
    critical: Quantity
    direct_check: str = ""  # the two adjusted values, where the sheet gives enough to find them


@template(
    "not-a-test",
    title="Adjusted R² and significance",
    topic="tests",
    level="intermediate",
    minutes=8,
    cases={
        "below-one": 2,
        "exactly-one": 1,
        "rise-only": 4,
        "significant": 5,
        "t-below-one": 2,
        "t-rise-only": 2,
        "t-significant": 2,
    },
)
def not_a_test(p: Draft) -> None:
    story = p.pick(STORIES)
    through_t = p.case.startswith("t-")
    predictors = p.shuffled(story.predictors)
    kept, added = predictors[: p.integer(1, 3)], predictors[-(1 if through_t else p.integer(1, 3)) :]
    setting = Setting(story, p.integer(16, 45), kept, added, *p.shuffled("12"))
    small, large = f"Model {setting.small}", f"Model {setting.large}"
    p.say(
        f"{story.who} fits two regression models for {story.described} to the same {setting.n} {story.cases}. "
        f"{large} is {small} with {counted(len(added), 'more predictor')}: {listed([x.name for x in added])}."
    )
    if p.case.endswith("below-one"):
        target = Number(p.integer(12, 80), 100)
    else:
        critical = f_critical(len(added), setting.df)
        target = draw_f(p, critical, significant=p.case.endswith("significant"), lowest=1.3)
    test = (ask_from_coefficient if through_t else ask_from_sums)(p, setting, target)

    f = test.f.number
    p.explain(
        f"Adjusted $R^2$ rises when the drop in RSS per added predictor exceeds the larger model's MSE, that is, "
        f"when $F \\gt 1${' or, equally, when $t$ is above 1 or below −1' * through_t}. Here {test.f.stated}, so "
        + (f"{large} has the {'higher' if f > 1 else 'lower'} value." if f != 1 else "the two values are equal.")
        + test.direct_check
    )
    by_test = {"adj-needs-significance": "Adjusted $R^2$ can rise without the addition being significant."}
    by_rss = {"rss-decides-adj": "The larger model has the smaller RSS, but it also has fewer degrees of freedom."}
    options = {large: Option(large, mistakes=by_rss), small: Option(small, mistakes=by_test if f > 1 else {})}
    p.choose(
        "Which model has the higher adjusted $R^2$?",
        [options["Model 1"], options["Model 2"], Option("Neither: they tie")],
        by=greatest(test.f, 1) if setting.large == "1" else greatest(1, test.f),
        shuffle=False,
    )

    significant = test.statistic.number > test.critical.number
    p.explain(
        f"The test sets a higher bar than adjusted $R^2$ does. Here {test.statistic.stated}, which is "
        f"{'above' if significant else 'below'} the critical value of {test.critical}. "
        f"The p-value is {p_value_text(test.f, test.q, test.df)}."
    )
    decision = ask_for_decision(p, test.statistic, test.critical, RISE_AS_TEST if f > 1 else {})
    ask_for_conclusion(p, test, p.after(decision, "rejected", lambda option: int(option.text == REJECT)))
    true = p.integer(1, 2)
    p.choose_all(
        "Which of these are true in general, when predictors are added to a model on the same cases?",
        [pair[i >= true] for i, pair in enumerate(p.sample(STATEMENTS, 5))],
    )
    interpret(p, test, small, large)


def null_hypothesis(s: Setting) -> str:
    coefficients = "coefficient is" if len(s.added) == 1 else "coefficients are all"
    return f"{ASSUMPTIONS} The null hypothesis is that the added {coefficients} zero."


def ask_from_sums(p: Draft, s: Setting, target: Number) -> Test:
    extra, sst = len(s.added), total_sum_of_squares(p, s.story, s.n)
    rss = share_of(p, sst, 30, 70)
    if p.case == "exactly-one":
        mean_square = rss // (s.df + extra)
        rss, left = mean_square * (s.df + extra), mean_square * s.df
    else:
        left = larger_rss(rss, target, extra, s.df)
    sample = Sample.given(p, s.n, sst)
    small = Model.given(p, s.small, sample, len(s.kept), len(s.kept) + 1, rss)
    large = Model.given(p, s.large, sample, len(s.kept) + extra, s.n - s.df, left)
    critical = p.given("F_crit", f_critical(extra, s.df))
    p.table(
        ["Model", "Predictors", "Rank", "RSS"],
        sorted(
            (m.label, ", ".join(x.name for x in xs), f"{m.rank}", f"{m.rss}")
            for m, xs in ((small, s.kept), (large, s.kept + s.added))
        ),
        align="llrr",
    )
    p.say(f"For these cases, {sample.sst.stated}. The rank includes the intercept column. {DEFINITIONS}")
    p.say(
        f"{null_hypothesis(s)} {DENOMINATOR} For this test, the 5% critical value of $F$ is "
        f"{decimal_text(critical.number, 2)}."
    )

    df = residual_df(p, large)
    mse = residual_mean_square(p, large, df).ask(f"Find the residual mean square (MSE) of {large.name}.")
    p.explain("$F$ compares the drop in RSS per added predictor with that mean square.")
    q = p.step("q", large.rank - small.rank)
    f = partial_f(p, p.step("D", small.rss - large.rss), large.rss, q, df, mse)
    r2_small, r2_large = (
        p.step(f"R2_{m.label}", 1 - m.rss / sample.sst, kind="proportion", show=False) for m in (small, large)
    )
    f.also(((r2_large - r2_small) / q) / ((1 - r2_large) / df)).ask("Find the partial $F$ statistic.", places=PLACES)
    values = []
    for m in sorted((small, large), key=lambda m: m.label):
        ratio = (m.rss / (sample.n - m.rank)) / (sample.sst / (sample.n - 1))
        values.append(f"{p.step(f'adj_{m.label}', 1 - ratio, kind='proportion', show=False)} for {m.name}")
    return Test(f, q, df, f, critical, f" Worked out directly, adjusted $R^2$ is {listed(values)}.")


def ask_from_coefficient(p: Draft, s: Setting, target: Number) -> Test:
    (added,) = s.added
    # About the standard error that this much noise, spread and data would give.
    usual = Number(round(10 * s.story.spread * p.integer(55, 90) / added.spread / s.n**0.5), 1000)
    places = usual_places("number", usual)
    size = Number(round(1000 * float(target) ** 0.5), 1000)
    estimate = p.given("b", rounded(added.direction * size * usual, places))
    error = p.given("SE", rounded(usual, places))
    critical, df = p.given("t_crit", t_critical(s.df)), p.count("df", s.df)
    p.say(
        f"Both models include {listed([x.described for x in s.kept])}, and are fitted by least squares with an "
        f"intercept. The output for Model {s.large}, which has {df} residual degrees of freedom, includes this row."
    )
    p.table(
        ["Predictor", "Estimate", "Standard error"],
        [(added.described, *[signed_text(v.number, places) for v in (estimate, error)])],
        align="lrr",
    )
    p.say(
        f"{null_hypothesis(s)} For this test, the two-sided 5% critical value of $t$ is "
        f"{decimal_text(critical.number, 3)}."
    )

    p.explain("The $t$ statistic is the estimate $b$ measured in standard errors.")
    t = p.step("t", estimate / error).possible()
    t.ask("Find the $t$ statistic of the added predictor, with its sign.", places=PLACES)
    t.mistake("t-inverted", error / estimate, "The ratio is upside down: divide the estimate by its standard error.")
    t.mistake("sign-dropped", abs(t), "A $t$ statistic has the same sign as its estimate.")
    p.explain("When one predictor is added, the partial $F$ test and the two-sided $t$ test are the same test.")
    f = p.step("F", t**2).also(estimate**2 / error**2).ask("Find the partial $F$ statistic.", places=PLACES)
    f.mistake("t-unsquared", abs(t), "This is the size of $t$. With one added predictor, $F$ is its square.")
    size_of_t = p.step("size", abs(t), symbol=r"\lvert t \rvert", show=False)
    return Test(f, p.count("q", 1), df, size_of_t, critical)


def ask_for_conclusion(p: Draft, test: Test, rejected: Quantity) -> None:
    several = test.q.number > 1
    some = "at least one added coefficient" if several else "the added coefficient"
    overclaims = [
        Option(
            f"The probability that the null hypothesis is true is {chance}.",
            "A test gives the chance of data this extreme if the null hypothesis holds, not the chance that it holds.",
        )
        for chance in ("below 5%", "95% or more")
    ]
    if several:
        overclaims.append(
            Option(
                "There is evidence, at the 5% level, that each of the added coefficients is non-zero.",
                "A joint test does not say which coefficients are non-zero, or how many.",
            )
        )
    p.choose(
        "Which conclusion does the test support?",
        [
            Option(
                f"There is too little evidence, at the 5% level, that {some} is non-zero.",
                "This is the conclusion when the null hypothesis is not rejected.",
            ),
            Option(
                f"There is evidence, at the 5% level, that {some} is non-zero.",
                "This is the conclusion when the null hypothesis is rejected.",
            ),
            Option(
                f"There is evidence, at the 5% level, that {'every' if several else 'the'} added coefficient is "
                "exactly zero.",
                "A test can find evidence against the null hypothesis, but cannot establish it.",
                mistakes=NO_EFFECT,
            ),
            Option(
                "The test adds nothing, as the change in adjusted $R^2$ already shows whether the addition is real.",
                "Adjusted $R^2$ often rises or falls by chance.",
                mistakes=RISE_AS_TEST,
            ),
            p.pick(overclaims),
        ],
        by=less(test.critical, test.statistic),
    ).also(rejected)


def interpret(p: Draft, test: Test, small: str, large: str) -> None:
    f, q, df = float(test.f.number), int(test.q.number), int(test.df.number)
    bar = f_critical(q, df)
    p.meaning(
        f"There are two bars for $F$: it must exceed 1 for adjusted $R^2$ to rise, and about "
        f"{decimal_text(bar, 2)} for the test to reject. Even if the null hypothesis were true, "
        f"{large} would have the higher adjusted $R^2$ "
        f"in about {f_tail(1, q, df):.0%} of samples, whereas the test would reject in only 5%."
    )
    end = 1.15 * max(f, float(bar))
    grid = [end * (i / 24) ** 2 for i in range(25)]
    p.meaning(
        figure(
            f"The p-value falls as F grows. It is {f_tail(1, q, df):.2f} at F = 1, where adjusted R² starts to rise, "
            f"and does not reach 0.05 until F is {decimal_text(bar, 2)}. Here F is {test.f}.",
            "Partial F",
            "p-value",
            series("", "line", grid, [f_tail(x, q, df) for x in grid]),
            series("Adjusted R² ties (F = 1)", "dashed", (1, 1), (0, 1)),
            series("5% level", "line", (0, end), (LEVEL, LEVEL)),
            series("This comparison", "rings", [f], [f_tail(f, q, df)]),
        )
    )
    p_value = p_value_text(test.f, test.q, test.df)
    if p.case.endswith("significant"):
        p.meaning(f"Here both bars are cleared. That does not show that {large} is correct, or that it predicts well.")
        p.trap(
            f"It is tempting to say that the rise in adjusted $R^2$ established significance. It did not: an $F$ of "
            f"1.1 would also have raised it, with a p-value of about {f_tail(1.1, q, df):.2f}."
        )
    elif p.case.endswith("rise-only"):
        p.meaning(
            f"Here $F$ lies between the two: {large} has the higher adjusted $R^2$, by no more than chance might give."
        )
        p.trap(
            f"Reading the rise in adjusted $R^2$ as significance amounts to using 1 as the critical value, in place of "
            f"{test.critical}. It would reject the null hypothesis with a p-value of {p_value}."
        )
    else:
        p.meaning(f"Here $F$ exceeds neither bar, so these data give no reason to prefer {large} to {small}.")
        p.trap(
            f"It is tempting to conclude that the addition has no effect. But a p-value of {p_value} says only that "
            "the data are compatible with none. They are also compatible with an effect too small for them to detect."
        )
