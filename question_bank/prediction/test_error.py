"""Training summaries against held-out cases: test MSE, test R², and the optimism of a training fit."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Option, Quantity, figure, least, less, series, template
from quizgen.problem.numbers import Number
from quizgen.topic.data import normal_score, share_of, total_sum_of_squares
from quizgen.topic.nested import larger_rss
from quizgen.topic.prediction import (
    ask_which_are_true,
    fact,
    fallacy,
    may_be_negative,
    model_options,
    signed_text,
    simulated_response,
)
from quizgen.topic.statistics import DEFINITIONS, Model, Sample
from quizgen.topic.stories import STORIES, Story

# Whether the larger model wins on adjusted R², and whether it wins on the test cases.
OUTCOMES = {
    "larger-confirmed": (True, True),
    "smaller-confirmed": (False, False),
    "larger-overturned": (True, False),
    "smaller-overturned": (False, True),
}
TRUE = (
    fact(
        "Adding a predictor never raises the training RSS.",
        "The larger model can always reproduce the smaller model's fit.",
    ),
    fact(
        "A predictor that raises adjusted $R^2$ can also raise the test MSE.",
        "Adjusted $R^2$ sees only the training cases, where a useless predictor often helps by chance.",
    ),
    fact(
        "Test MSE needs no allowance for the number of coefficients.",
        "No coefficient is estimated from the test cases, so they lose no degrees of freedom.",
    ),
    fact(
        "Another test set from the same population could reverse a ranking.",
        "Test MSE is an estimate, and a noisy one when the test cases are few.",
    ),
    fact(
        "If many models share one test set, the lowest test MSE is optimistic.",
        "The winner is picked partly for its luck on those cases.",
    ),
)
FALSE = (
    Option(
        "Adding a predictor can raise the training RSS if the predictor is useless.",
        "Least squares can give it a coefficient of zero, so the training RSS cannot rise.",
    ),
    fallacy(
        "adj-as-prediction",
        "A large adjusted $R^2$ guarantees a small test error.",
        "Adjusted $R^2$ is an in-sample figure. It does not guarantee good predictions.",
    ),
    fallacy(
        "test-df",
        "Each coefficient costs the test cases a degree of freedom.",
        "The coefficients come from the training cases, so the test cases lose no degrees of freedom.",
    ),
    Option(
        "A test MSE below the mean squared training error points to a slip in the arithmetic.",
        "Test error is the greater on average, but a few test cases can happen to be easy ones.",
    ),
    fallacy(
        "refit-on-test",
        "A model should be fitted again to the test cases before its test MSE is worked out.",
        "Fitting to the test cases turns them into training cases. The coefficients must stay as they were.",
    ),
    fallacy(
        "larger-always-loses",
        "Of two nested models, the larger must have the higher test MSE, because it overfits.",
        "Predictors with real effects can lower the test error. Either model can win.",
    ),
)


@dataclass
class Tested:
    model: Model
    mse: Quantity


@template(
    "test-error",
    title="Training fit and test error",
    topic="prediction",
    level="intermediate",
    minutes=14,
    cases=[*OUTCOMES, "negative"],
)
def held_out(p: Draft) -> None:
    story = p.pick(STORIES)
    n, m = p.integer(15, 30), p.integer(5, 6)
    sst = total_sum_of_squares(p, story, n)
    larger_fits, larger_predicts = OUTCOMES.get(p.case) or p.pick(list(OUTCOMES.values()))
    small_rank = p.integer(2, 3)
    ranks = small_rank, p.integer(small_rank + 1, m - 1)
    rss = share_of(p, sst, 62, 80) if p.case == "negative" else share_of(p, sst, 25, 55)
    # The larger model has the higher adjusted R² exactly when the partial F exceeds 1.
    f_percent, df = p.integer(150, 450) if larger_fits else p.integer(30, 75), n - ranks[1]
    rsss = rss, larger_rss(rss, Number(f_percent, 100), ranks[1] - small_rank, df)
    y, predictions = draw_test_cases(p, story, m, rss / sst)
    if larger_predicts:
        predictions.reverse()

    order = p.shuffled((0, 1))
    sample = Sample.given(p, n, sst)
    models = [Model.given(p, str(j), sample, ranks[i] - 1, ranks[i], rsss[i]) for j, i in enumerate(order, 1)]
    predictions = [predictions[i] for i in order]
    names = [predictor.name for predictor in p.shuffled(story.predictors)]
    training_mean = sum(y) // m + p.pick((-1, 1)) * p.integer(story.spread // 5, story.spread // 2)
    p.say(
        f"{story.who} fits two models for {story.described} to the same {n} {story.cases}, the training cases. "
        f"Their mean response is {training_mean}, and {sample.sst.stated}. {DEFINITIONS} "
        "The rank counts the intercept."
    )
    p.table(
        ["Model", "Predictors", "Rank", "Training RSS"],
        [(one.label, ", ".join(names[: one.columns]), one.rank, one.rss) for one in models],
        align="llrr",
    )
    p.say(
        f"The fitted models then predict the response $y$ for {m} other {story.cases}, the test cases. "
        "A model's test MSE is its mean squared prediction error on these."
    )
    p.table(
        ["Test case", "$y$", "Model 1 predicts", "Model 2 predicts"], zip(range(1, m + 1), y, *predictions, strict=True)
    )

    favourite = ask_training_winners(p, models)
    size = p.count("m", m)
    p.explain(
        f"Subtract each prediction from $y$, add up the squares (SSPE), and divide by the $m = {m}$ test cases. "
        "Nothing was estimated from them, so no degrees of freedom are taken off."
    )
    tested = [ask_test_mse(p, one, size, y, predicted) for one, predicted in zip(models, predictions, strict=True)]
    winner, loser = sorted(tested, key=lambda one: one.mse.number)
    p.explain(f"{winner.model.name} has the smaller test MSE: {winner.mse} against {loser.mse}.")
    p.choose(
        "Going by test MSE, which model predicts the test cases better?",
        model_options(favourite.label, "adj-decides-test", "This model wins on adjusted $R^2$, which is in-sample."),
        by=least(tested[0].mse, tested[1].mse),
        shuffle=False,
    )
    scored = p.pick(tested)
    r2 = ask_test_r2(p, scored, size, y, training_mean)
    p.require(-1.5 < r2.number < -0.03 if p.case == "negative" else r2.number > 0.05, "test R² does not suit the case")
    ask_expected_errors(p, p.pick(models))
    ask_which_are_true(p, "Which of these are true in general, for least-squares fits?", TRUE, FALSE)
    interpret(p, winner, loser, favourite, scored, r2)
    p.meaning(
        figure(
            "Each model's prediction against the observed response, for the test cases, "
            "with the line of exact predictions.",
            "Observed y",
            "Predicted y",
            series("Model 1", "dots", y, predictions[0]),
            series("Model 2", "rings", y, predictions[1]),
            series("Exact prediction", "dashed", (min(y), max(y)), (min(y), max(y))),
        )
    )


def draw_test_cases(p: Draft, story: Story, m: int, unexplained: float) -> tuple[list[int], list[list[int]]]:
    """The responses, and two sets of predictions, the better first."""
    signal = [(1 - unexplained) ** 0.5 * normal_score(p) for _ in range(m)]
    y = simulated_response(p, story, signal, unexplained**0.5)
    miss = 0.5 * p.pick((-1, 1)) if p.case == "negative" else 0
    predictions = [
        [round(story.mean + story.spread * (value + miss + 0.22 * normal_score(p))) for value in signal]
        for _ in range(2)
    ]
    sums = [sum((a - b) ** 2 for a, b in zip(y, predicted, strict=True)) for predicted in predictions]
    p.require(3 * m < min(sums) < 0.92 * max(sums), "the test errors are tiny, or nearly equal")
    return y, predictions if sums[0] < sums[1] else predictions[::-1]


def ask_training_winners(p: Draft, models: list[Model]) -> Model:
    """Returns the model with the higher adjusted R²."""
    small, large = sorted(models, key=lambda one: one.columns)
    p.explain(
        f"{large.name} contains {small.name}, and has the smaller RSS. On one sample, the higher adjusted $R^2$ "
        "belongs to the smaller residual mean square, $s^2$."
    )
    first, second = (
        p.step(f"s2_{one.label}", one.rss / (one.sample.n - one.rank), symbol=f"s^2_{one.label}") for one in models
    )
    favourite = models[second.number < first.number]
    p.explain(f"So {favourite.name} has the higher adjusted $R^2$.")
    by_rss = {"rss-decides-adj": "Adjusted $R^2$ follows RSS per degree of freedom, not RSS itself."}
    p.choose(
        "On the training cases, which model does better by RSS, and which by adjusted $R^2$?",
        [
            Option(
                f"{a.name} by RSS, and {b.name} by adjusted $R^2$", mistakes=by_rss if a is large and b is large else {}
            )
            for a in models
            for b in models
        ],
        by=2 * less(models[1].rss, models[0].rss) + less(second, first),
        shuffle=False,
    )
    return favourite


def sum_of_squares(p: Draft, label: str, errors: list[int]) -> Quantity:
    sse = p.count(f"SSPE_{label}", sum(e**2 for e in errors))
    p.display(f"{sse.symbol} = " + " + ".join(f"({e})^2" if e < 0 else f"{e}^2" for e in errors), f"= {sse}")
    return sse


def ask_test_mse(p: Draft, model: Model, m: Quantity, y: list[int], predicted: list[int]) -> Tested:
    errors = [a - b for a, b in zip(y, predicted, strict=True)]
    p.explain(f"{model.name}'s errors are {', '.join(map(signed_text, errors))}.")
    sse = sum_of_squares(p, model.label, errors)
    mse = p.step(f"MSE_{model.label}", sse / m, symbol=rf"\mathrm{{MSE}}_{{\mathrm{{test}},{model.label}}}")
    mse.ask(f"Find the test MSE of {model.name}.")
    mse.mistake(
        "test-minus-rank",
        sse / (m - model.rank),
        "This takes the rank off the number of test cases. Nothing was estimated from them, so they all count.",
    )
    mse.mistake("test-minus-one", sse / (m - 1), "This divides by one less than the number of test cases.")
    mse.mistake("sum-not-mean", sse, "This is the sum of the squared errors. Test MSE is their mean.")
    mse.mistake("absolute-errors", sum(map(abs, errors)) / m, "This averages the sizes of the errors, unsquared.")
    mse.mistake(
        "refitted-intercept",
        (sse - sum(errors) ** 2 / m) / m,
        "This takes the mean error off first, which fits the intercept again to the test cases.",
    )
    return Tested(model, mse)


def ask_test_r2(p: Draft, scored: Tested, m: Quantity, y: list[int], training_mean: int) -> Quantity:
    means = [("training", training_mean), ("test", sum(y) // len(y))]
    (which, mean), (_, other) = p.shuffled(means)
    p.explain(f"The baseline predicts the {which} mean, {mean}, every time. Score it as the models were scored.")
    sse = sum_of_squares(p, "0", [value - mean for value in y])
    p.require(sse.number, "the test responses do not vary")
    baseline = p.step("MSE_0", sse / m)
    r2 = p.step("R2", 1 - scored.mse / baseline, kind="proportion", symbol=r"R^2_{\mathrm{test}}")
    r2.also(1 - scored.mse * m / sse).ask(
        r"Define test $R^2$ as $1 - \mathrm{MSE}/\mathrm{MSE}_0$, where MSE is a model's test MSE, and "
        rf"$\mathrm{{MSE}}_0$ is the test MSE of predicting every response by the mean of the **{which}** responses. "
        f"Find test $R^2$ for {scored.model.name}."
    )
    r2.mistake(
        "other-baseline",
        1 - scored.mse * m / sum((value - other) ** 2 for value in y),
        "This takes the baseline from the wrong mean. Check which cases the question takes it from.",
    )
    r2.mistake(
        "training-sst",
        1 - scored.mse * m / scored.model.sample.sst,
        "This divides by the training SST. The baseline must be scored on the test cases too.",
    )
    return may_be_negative(r2)


def ask_expected_errors(p: Draft, model: Model) -> None:
    n, r = model.sample.n, model.rank
    near = int(model.rss.number / (n.number - r.number))
    variance = p.given("variance", 5 * max(2, share_of(p, near, 85, 115) // 5), symbol=r"\sigma^2")
    p.say(
        f"For the next two parts, suppose that {model.name} is correctly specified, with independent errors of "
        rf"variance {variance.stated}. For $n$ training cases and rank $r$, the residual mean square is then unbiased "
        r"for $\sigma^2$, and the variances of the $n$ fitted values add up to $r \sigma^2$."
    )
    p.explain(r"As $\mathrm{RSS}/(n - r)$ has mean $\sigma^2$, RSS has mean $(n - r) \sigma^2$. Divide that by $n$.")
    inside = p.step("E_train", (n - r) * variance / n).also((1 - r / n) * variance).also(variance - r * (variance / n))
    inside.ask(rf"Find the expected value of $\mathrm{{RSS}}/n$, the mean squared training error of {model.name}.")
    p.explain(
        r"A new response has its own error, of variance $\sigma^2$. The fitted value is independent of it, and adds "
        r"a variance of $r \sigma^2/n$ on average."
    )
    outside = p.step("E_new", (n + r) * variance / n).also((1 + r / n) * variance).also(variance + r * (variance / n))
    outside.also(inside + 2 * r * variance / n).also(2 * variance - inside).ask(
        "A new response is observed at the predictor values of each training case. "
        f"Find the expected mean squared error of {model.name}'s fitted values as predictions of these."
    )
    p.remark(r"The training error flatters the model by $2 r \sigma^2/n$ on average, a gap that grows with the rank.")
    for expected, sign in ((inside, -1), (outside, 1)):
        expected.mistake("variance-alone", variance, "This is the error variance, with no allowance for fitting.")
        expected.mistake(
            "optimism-reversed",
            (n - sign * r) * variance / n,
            "The allowance goes the other way: fitting lowers the training error, "
            "and raises the error on new responses.",
        )
        expected.mistake(
            "predictors-for-rank",
            (n + sign * (r - 1)) * variance / n,
            "This counts the predictors. The rank counts the intercept too.",
        )


def interpret(p: Draft, winner: Tested, loser: Tested, favourite: Model, scored: Tested, r2: Quantity) -> None:
    agrees = winner.model is favourite
    p.meaning(
        f"Adjusted $R^2$ prefers {favourite.name}, "
        + (
            "and the test cases agree. They need not have: "
            if agrees
            else f"but the test cases prefer {winner.model.name}. That can happen: "
        )
        + "adjusted $R^2$ is computed from the very cases that chose the coefficients, and test MSE from cases that "
        "had no say in them. A test set this small gives only a rough estimate, and another could reverse the order."
    )
    if p.case == "negative":
        p.trap(
            f"A test $R^2$ of {r2} is not a slip: on these cases, {scored.model.name} does worse than the baseline. "
            f"Reporting {r2.teach('clipped')} hides that. Least squares keeps $R^2$ from being negative only on the "
            "cases that were fitted."
        )
    elif not agrees:
        p.trap(
            f"Taking the higher adjusted $R^2$ as a promise of better predictions picks {favourite.name}, whose test "
            f"MSE is {loser.mse}. {winner.model.name} achieves {winner.mse}."
        )
    else:
        large = max(winner, loser, key=lambda one: one.model.columns)
        p.trap(
            f"Dividing by $m - r$, as for a training fit, gives {large.model.name} a test MSE of "
            f"{large.mse.teach('test-minus-rank')} instead of {large.mse}. That charges it for coefficients that were "
            "not estimated from these cases."
            + " Nor is a larger model bound to lose on new cases: here it wins."
            * (large is winner)
        )
