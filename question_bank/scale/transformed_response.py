"""A fit of y against a fit of a transform: which summaries compare, and a fair contest on the scale of y."""

from collections.abc import Callable
from dataclasses import dataclass

from quizgen.authoring import Draft, Expression, Option, Quantity, exp, figure, least, ln, series, sqrt, template, total
from quizgen.authoring.expression import as_expression
from quizgen.authoring.questions import ChoiceQuestion
from quizgen.authoring.typeset import decimal_piece, number_tex
from quizgen.problem.model import Figure
from quizgen.problem.numbers import Number, decimal_text, rounded, usual_places
from quizgen.topic.data import normal_score, tidy_residuals, uncorrelated_column
from quizgen.topic.least_squares import Fit, fit
from quizgen.topic.plots import fitted_line
from quizgen.topic.prediction import ask_which_are_true, fact, fallacy, model_options
from quizgen.topic.stories import Predictor

N = 6


@dataclass(frozen=True)
class Setting:
    who: str
    cases: str
    y: str
    x: str
    xs: range
    ends: tuple[int, int]  # the usual response at the lowest and the highest x


CURVES = (
    Setting("A car dealer", "used cars", "resale price (hundreds of euros)", "age (years)", range(1, 13), (190, 45)),
    Setting("An engineer", "braking trials", "stopping distance (m)", "speed (km/h)", range(50, 121, 5), (28, 115)),
    Setting("A laboratory", "mould cultures", "colony area (mm²)", "age (days)", range(3, 15), (35, 170)),
    Setting("A warehouse", "lorry loads", "unloading time (minutes)", "number of workers", range(2, 11), (150, 40)),
    Setting("A fish farm", "trout", "weight (g)", "length (cm)", range(15, 27), (45, 200)),
)
LEVELLING = (
    Setting("An ecologist", "woods", "number of plant species", "area (hectares)", range(2, 41), (35, 120)),
    Setting("A typing school", "learners", "speed (words a minute)", "practice (weeks)", range(1, 25), (25, 80)),
    Setting("A shop", "promotions", "number of orders", "advertising (hundreds of euros)", range(1, 21), (60, 180)),
)
FORECASTS = (
    Setting("A garage", "repairs", "time taken (minutes)", "time quoted (minutes)", range(60, 125, 5), (60, 120)),
    Setting("A museum", "days", "number of visitors", "number of visitors forecast", range(90, 165, 5), (90, 160)),
    Setting("An auction house", "lots", "sale price (euros)", "estimate (euros)", range(70, 145, 5), (70, 140)),
)


@dataclass(frozen=True)
class Form:
    response: str  # TeX
    predictor: str
    forward: Callable[[Expression, Expression], Expression]  # the response fitted, from y and x
    back: Callable[[Expression, Expression], Expression]  # y, from that response and x
    undo: str


FORMS = {
    "log": Form(r"\ln y", "x", lambda y, x: ln(y), lambda z, x: exp(z), "so exponentiate it"),
    "root": Form(r"\sqrt{y}", "x", lambda y, x: sqrt(y), lambda z, x: z**2, "so square it"),
    "reciprocal": Form("1/y", "x", lambda y, x: 1 / y, lambda z, x: 1 / z, "so take its reciprocal"),
    "predictor": Form("y", r"\ln x", lambda y, x: y, lambda z, x: z, "so there is nothing to undo"),
    "difference": Form("y - x", "x", lambda y, x: y - x, lambda z, x: z + x, "so add $x$ back"),
}
RESCALING = ("log", "root", "reciprocal")
TRUE = (
    fact(
        r"To compare the AIC of a model for $\ln y$ with that of a model for $y$, add $2 \sum \ln y$ to the first.",
        r"That turns the full likelihood for $\ln y$ into a likelihood for $y$ itself.",
    ),
    fact(
        r"If the errors in $\ln y$ are normal, exponentiating the mean of $\ln y$ gives the median of $y$.",
        r"The mean of $\ln y$ is then also its median, and exponentiating keeps the order of values.",
    ),
    fact("Transforming a predictor never changes SST.", "SST is computed from the response alone."),
    fact(
        r"A fit to $\ln y$ does not, in general, minimise squared error in $y$.",
        "It minimises squared error in the logarithms, which weighs the cases differently.",
    ),
)
FALSE = (
    fallacy(
        "aic-across-scales",
        r"AIC values for a model of $y$ and a model of $\ln y$ can be compared as printed, if the cases are the same.",
        "They rest on likelihoods for different responses, so one must be converted first.",
    ),
    fallacy(
        "exp-as-mean",
        r"If the errors in $\ln y$ are normal, exponentiating the mean of $\ln y$ gives the mean of $y$.",
        "It gives the median. The mean is greater, because $y$ is then skewed to the right.",
    ),
    Option("Transforming a predictor can change SST.", "SST is computed from the response alone."),
    fallacy(
        "exp-of-rss",
        r"Exponentiating the RSS of a model for $\ln y$ gives its squared error in $y$.",
        "It is each prediction that must be transformed back, not the sum of squares.",
    ),
    fallacy(
        "adj-compares-anything",
        "Adjusted $R^2$ makes any two models comparable.",
        "It compares models only for the same response on the same cases.",
    ),
)


@dataclass
class Contest:
    """The data, the straight line, and its rival."""

    form: Form
    x: list[int]
    y: list[int]
    line: Fit
    rival: Fit

    @property
    def coefficients(self) -> list[Number]:
        return [as_printed(b) for b in self.rival.coefficients.values()]

    def predict(self, at: Number | int) -> Number:
        """The rival's prediction of y, from its equation as printed."""
        (a, b), x = self.coefficients, as_expression(at)
        return self.form.back(a + b * (x if self.form.predictor == "x" else ln(x)), x).value or Number(0)


@template(
    "transformed-response",
    title="Comparing fits after a transformation",
    topic="scale",
    level="advanced",
    minutes=12,
    cases={
        **{f"{kind}-{order}": 1 for kind in RESCALING for order in ("keeps", "reverses")},
        "predictor-logged": 2,
        "difference": 2,
    },
)
def transformed_response(p: Draft) -> None:
    kind = p.case.partition("-")[0]
    setting = p.pick({"predictor": LEVELLING, "difference": FORECASTS}.get(kind, CURVES))
    contest = draw_contest(p, kind, setting)
    form, row = contest.form, p.integer(0, N - 1)
    predictions = [rounded(contest.predict(x), 2) for x in contest.x]
    plain, other = p.shuffled("12")
    fits = {plain: contest.line, other: contest.rival}
    rss = {label: p.given(f"RSS_{label}", as_printed(one.rss)) for label, one in fits.items()}
    r2 = {label: decimal_text(r_squared(one), 3) for label, one in fits.items()}
    equations = {plain: equation("y", "x", contest.line), other: equation(form.response, form.predictor, contest.rival)}
    p.say(
        f"{setting.who} fits two models by least squares to the same {N} {setting.cases}. Here $y$ is the {setting.y} "
        f"and $x$ is the {setting.x}. Each residual sum of squares (RSS) and $R^2$ is as the software reports it, for "
        "the left-hand side of that model's equation." + " Logarithms are natural." * (kind in ("log", "predictor"))
    )
    p.table(
        ["Model", "Fitted equation", "RSS", "$R^2$"], [(i, equations[i], rss[i], r2[i]) for i in "12"], align="llrr"
    )
    p.say(
        f"Model {other}'s equation gives the predictions of $y$ below, with no correction for bias. "
        "A model's mean squared error in $y$ is the average of $(y - \\text{prediction})^2$ over the cases."
    )
    p.table(
        ["Case", "$y$", f"Model {other} predicts"],
        [(i + 1, y, "?" if i == row else decimal_text(predictions[i], 2)) for i, y in enumerate(contest.y)],
    )

    compares = ask_what_compares(p, kind, form)
    missing = ask_prediction(p, kind, contest, row, other)
    n = p.count("n", N)
    p.explain(
        "Write ASE for this average squared error, which divides by $n$. "
        "It is not the residual mean square, which divides by the residual degrees of freedom."
    )
    mse = {}
    for label in "12":
        if label == plain:
            p.explain(f"Model {label} is fitted to $y$ itself, so its RSS is already the sum of squared errors in $y$.")
            squares: Expression = rss[label]
            mse[label] = p.step(f"ASE_{label}", squares / n)
        else:
            mse[label] = rival_error(p, kind, contest.y, predictions, row, missing, rss[label], n, compares)
            squares = mse[label] * n
        # One place, so that predictions printed to two leave no doubt about the answer.
        mse[label].ask(f"Find Model {label}'s mean squared error in $y$.", places=1)
        mse[label].possible(above=-1)  # an error on the wrong scale can round to 0.0
        mse[label].mistake("sum-not-mean", squares, "This is the sum of the squared errors, not their average.")
        mse[label].mistake(
            "over-df", squares / (n - 2), "This divides by $n - 2$. The question asks for a plain average."
        )

    winner, loser = sorted("12", key=lambda label: mse[label].number)
    favourite = max("12", key=lambda label: r_squared(fits[label]))
    p.explain(
        "The two models make the same prediction for every case, so they tie."
        if kind == "difference"
        else f"Both are in the same units. Model {winner}'s is the smaller: {mse[winner]} against {mse[loser]}."
    )
    p.choose(
        "Going by squared error in $y$, which model fits these cases more closely?",
        model_options(
            favourite, "r2-across-responses", "This model has the higher $R^2$, but for a different response."
        ),
        by=least(mse["1"], mse["2"]),
        shuffle=False,
    )
    ask_which_are_true(p, "Which of these are true in general?", TRUE, FALSE)

    scores = f"{r2[favourite]} against {min(r2.values())}"
    if kind == "predictor":
        p.meaning(
            f"Both models have the same response, cases and rank, so RSS and $R^2$ both rank them fairly, and favour "
            f"Model {winner}. That describes these {N} cases; it does not show which shape is the true one."
        )
        p.trap(
            "It is tempting to refuse the comparison because one equation has a logarithm in it, but the response has "
            "not changed. The logarithm does matter in predicting: putting in $x$ itself gives "
            f"{missing.teach('log-skipped')} for case {row + 1}, instead of {missing}."
        )
    elif kind == "difference":
        p.meaning(
            "Subtracting $x$ from the response lowers the slope by exactly 1 and changes no residual. These are one "
            "model written in two ways. Their $R^2$ values differ only because $y$ and $y - x$ have different SSTs."
        )
        p.trap(f"Going by $R^2$ picks Model {favourite}, with {scores}, although the two make identical predictions.")
    else:
        p.meaning(
            f"On the scale of $y$, Model {winner} fits these {N} cases more closely. That does not settle which model "
            "has the better-behaved residuals, or which would predict new cases better."
        )
        p.trap(
            f"Going by the reported $R^2$ picks Model {favourite}, with {scores}. "
            + (
                "That happens to be the winner here, but the argument is unsound"
                if favourite == winner
                else "That is the wrong model, from an unsound argument"
            )
            + f": one value is a share of the variation in $y$, and the other of that in ${form.response}$. "
            f"Setting an RSS of {rss[other]} against one of {rss[plain]} is no better, as their units differ."
        )
    p.meaning(both_fits(setting, contest, plain, other))


def as_printed(value: Number) -> Number:
    """At least two places and four significant figures."""
    return rounded(value, usual_places("number", value / 10))


def r_squared(one: Fit) -> Number:
    return 1 - one.rss / one.sst


def equation(response: str, predictor: str, one: Fit) -> str:
    a, b = (as_printed(value) for value in one.coefficients.values())
    return f"${response} = {number_tex(a, 10)} {'-' if b < 0 else '+'} {number_tex(abs(b), 10)} {predictor}$"


def draw_contest(p: Draft, kind: str, setting: Setting) -> Contest:
    for _ in range(12):
        x, y = draw_forecasts(p, setting) if kind == "difference" else draw_curve(p, kind, setting)
        form = FORMS[kind]
        z = [rounded(form.forward(as_expression(b), as_expression(a)).number, 12) for a, b in zip(x, y, strict=True)]
        w = [rounded(ln(a).number, 12) if kind == "predictor" else a for a in x]
        contest = Contest(form, x, y, fit({"x": x, "y": y}, "y", ["x"]), fit({"w": w, "z": z}, "z", ["w"]))
        if suits(p.case, contest):
            return contest
    p.require(False, "no data suit the case")
    return contest


def draw_forecasts(p: Draft, setting: Setting) -> tuple[list[int], list[int]]:
    """Data with a tidy line, so that the two forms of it tie exactly as printed."""
    residuals, scale = tidy_residuals(p, N), p.integer(2, 4)
    x = uncorrelated_column(p, Predictor(setting.x, "", setting.xs, 1), residuals)
    fifths = p.pick((3, 4, 6, 7))
    level = sum(setting.ends) * (5 - fifths) // 10 + p.integer(-6, 9)
    return x, [level + fifths * a // 5 + scale * e for a, e in zip(x, residuals, strict=True)]


def draw_curve(p: Draft, kind: str, setting: Setting) -> tuple[list[int], list[int]]:
    """Part of the way from a straight line to a curve, so that either model can win."""
    x, (start, end), bend = sorted(p.sample(setting.xs, N)), setting.ends, p.integer(10, 90) / 100
    y = []
    for value in x:
        along = setting.xs.index(value) / (len(setting.xs) - 1)
        straight = start + (end - start) * along
        curved = start + (end - start) * along**0.5 if kind == "predictor" else start * (end / start) ** along
        y.append(round((straight + bend * (curved - straight)) * (1 + 0.11 * normal_score(p))))
    return x, y


def suits(case: str, contest: Contest) -> bool:
    if min(contest.line.rss, contest.line.sst - contest.line.rss) < 60 or not contest.rival.sst:
        return False
    gap = r_squared(contest.rival) - r_squared(contest.line)
    if abs(gap) < 0.006 or not all(contest.coefficients):
        return False
    if case == "difference":
        return True
    ratio = sum((y - contest.predict(x)) ** 2 for x, y in zip(contest.x, contest.y, strict=True)) / contest.line.rss
    return 0.05 < abs(ratio - 1) < 2 and ((gap > 0) == (ratio > 1)) == case.endswith("reverses")


def ask_what_compares(p: Draft, kind: str, form: Form) -> ChoiceQuestion:
    p.explain(
        {
            "predictor": "Only the predictor is transformed. Both models fit the same $y$, so both RSS values are "
            "squared errors in $y$, and both $R^2$ values divide by the same SST.",
            "difference": "An error in $y - x$ is the same error in $y$, because $x$ is known. So both RSS values are "
            "squared errors in $y$. But each $R^2$ divides by the SST of its own response, and those differ.",
        }.get(
            kind,
            f"One RSS adds up squared errors in $y$, and the other in ${form.response}$, so their units differ. Each "
            "$R^2$ has no units, but is a share of the variation in a different response.",
        )
    )
    rss = (
        {"rss-across-scales": "RSS is in the squared units of whatever was fitted, and those differ here."}
        if kind in RESCALING
        else {}
    )
    r2 = (
        {"r2-across-scales": "Each $R^2$ is a share of the variation in its own response, and those differ here."}
        if kind != "predictor"
        else {}
    )
    wary = {"any-transform-spoils": "Not every transformation spoils a comparison. Check what each summary measures."}
    return p.choose(
        "Which of the reported summaries can be compared as they stand, "
        "to judge which model is closer to the observed $y$?",
        [
            Option("Both RSS and $R^2$", right=kind == "predictor", mistakes=rss | r2),
            Option("RSS, but not $R^2$", right=kind == "difference", mistakes=rss or wary),
            Option("$R^2$, but not RSS", mistakes=r2 or wary),
            Option("Neither RSS nor $R^2$", right=kind in RESCALING, mistakes=wary),
        ],
    )


def ask_prediction(p: Draft, kind: str, contest: Contest, row: int, label: str) -> Quantity:
    form, x = contest.form, p.given("x", contest.x[row])
    a, b = (p.given(f"b_{i}", value) for i, value in enumerate(contest.coefficients))
    p.explain(f"With intercept $b_0$ and slope $b_1$, the equation gives a value of ${form.response}$, {form.undo}.")
    fitted = a + b * (ln(x) if kind == "predictor" else x)
    missing = p.step("prediction", form.back(fitted, x), symbol=r"\hat{y}").possible()
    missing.ask(f"Case {row + 1} has {x.stated}. Find Model {label}'s missing prediction of $y$.")
    missing.mistake(
        "not-undone", fitted, "This is the left-hand side of the equation. It still has to be turned into $y$."
    )
    if kind == "log":
        missing.mistake("base-ten", exp(fitted * ln(10)), "This raises 10 to the power. The logarithm is natural.")
    elif kind == "root":
        missing.mistake("root-again", sqrt(fitted), "This takes another square root, where it should undo one.")
    elif kind == "predictor":
        missing.mistake("log-skipped", a + b * x, "This uses $x$ itself, where the equation has its logarithm.")
        missing.mistake("log-ten", a + b * ln(x) / ln(10), "This uses the logarithm to base 10, not the natural one.")
    return missing


def rival_error(
    p: Draft,
    kind: str,
    y: list[int],
    predictions: list[Number],
    row: int,
    missing: Quantity,
    rss: Quantity,
    n: Quantity,
    compares: ChoiceQuestion,
) -> Quantity:
    label = rss.name[-1]
    errors = [a - b for a, b in zip(y, predictions, strict=True)]
    p.explain(f"For Model {label}, subtract each prediction from $y$, square the differences, and average them.")
    others = [p.given(f"e_{i}", error) for i, error in enumerate(errors[:row] + errors[row + 1 :])]
    squared = total(*[error**2 for error in (p.given("y", y[row]) - missing, *others)])
    if kind in RESCALING:
        by_choice = p.after(compares, "SSE", lambda option: rss if option.text.startswith(("Both", "RSS")) else squared)
    mse = p.step(f"ASE_{label}", squared / n, show=False)
    relation = "=" if kind == "difference" else r"\approx"
    squares = " + ".join(f"({number_tex(e)})^2" if e < 0 else f"{number_tex(e)}^2" for e in errors)
    for places in (2, 4):
        summed = sum((rounded(e**2, places) for e in errors), Number(0))
        p.require(rounded(summed / N, 1) == rounded(mse.number, 1), "the printed predictions change the answer")
    p.display(rf"{mse.symbol} {relation} [{squares}]/{N}", decimal_piece(mse.number, 1, is_exact=kind == "difference"))
    if kind in RESCALING:
        mse.also(by_choice / n).mistake(
            "own-scale", rss / n, "This uses the reported RSS, which is not on the scale of $y$."
        )
        undone = FORMS[kind].back(rss, n) / n
        mse.mistake(
            "rss-undone", undone, "This transforms RSS back. It is each prediction that must be transformed back."
        )
    else:
        p.require(rounded(rss.number / N, 1) == rounded(mse.number, 1), "the reported RSS gives another answer")
        p.explain(f"Its reported RSS is already in the squared units of $y$, so dividing that by {N} works too.")
    return mse


def both_fits(setting: Setting, contest: Contest, plain: str, other: str) -> Figure:
    low, high = min(contest.x), max(contest.x)
    grid = [low + Number(i * (high - low), 16) for i in range(17)]
    return figure(
        "The cases, with both models' predictions drawn on the scale of y.",
        setting.x.capitalize(),
        setting.y.capitalize(),
        series("Cases", "dots", contest.x, contest.y),
        fitted_line(f"Model {plain}", contest.line, "x", contest.x),
        series(f"Model {other}", "dashed", grid, map(contest.predict, grid)),
    )
