"""Problems whose parts, points and wording the tests can rely on, however the bank is edited."""

from quizgen.authoring import Option, greatest, least, template
from quizgen.topic import mistakes
from quizgen.topic.fits import ADJUSTED_R2, DF, MSE, R2, RSS
from quizgen.topic.statistics import Model, Sample

# Model 2's RSS, as a percentage of Model 1's.
CASES = {"better": (50, 75), "close": (94, 98), "worse": (104, 125)}


def sample_and_rss(p):
    sample = Sample.given(p, p.integer(12, 30), p.integer(4000, 30000))
    p.say(f"There are {sample.n} cases, and {sample.sst.stated}.")
    return sample, sample.sst.number * p.integer(220, 680) // 1000


@template("two-models", title="Two models", cases=list(CASES))
def two_models(p):
    """Eleven parts of one point: df (a, b), R² (c, d), MSE (e, f), adjusted R² (g, h), two choices, a "choose all"."""
    (sample, rss), rank = sample_and_rss(p), p.integer(2, 4)
    models = [
        Model.given(p, "1", sample, rank - 1, rank, rss),
        Model.given(p, "2", sample, rank + 1, rank + 2, rss * p.integer(*CASES[p.case]) // 100),
    ]
    p.table(["Model", "Rank", "RSS"], [[model.label, model.rank, model.rss] for model in models], align="lrr")
    for statistic in (DF, R2, MSE, ADJUSTED_R2):
        p.explain(statistic.idea)
        for model in models:
            statistic(p, model).ask(f"Find {statistic.name} for {model.name}.")
    for statistic, word, best in ((RSS, "lower", least), (ADJUSTED_R2, "higher", greatest)):
        p.choose(
            f"Which model has the {word} {statistic.name}?",
            [Option("Model 1"), Option("Model 2"), Option("They tie")],
            by=best(*[statistic(p, model) for model in models]),
            shuffle=False,
        )
    p.choose_all(
        "What is true of the model with the higher adjusted $R^2$?",
        [
            Option("It has the lower MSE.", "The models share SST.", right=True),
            Option("It has the lower residual standard error.", "That is the root of MSE.", right=True),
            Option("It fits significantly better.", mistake=mistakes.ADJ_AS_TEST),
            Option("It will predict other cases better.", mistake=mistakes.ADJ_AS_PREDICTION),
            Option("It has the lower rank.", "Either model can win."),
        ],
        concept=True,
    )
    p.meaning("The models share their cases, so they can be compared.")
    p.trap("A lower RSS need not mean a higher adjusted $R^2$.")


@template("one-model", title="One model")
def one_model(p):
    """Five parts, worth 1, ½, ½, 1 and 2: the rank, df, R², adjusted R² and a choice."""
    (sample, rss), predictors = sample_and_rss(p), p.count("k", p.integer(2, 5))
    p.say(f"A model with {predictors} predictors and an intercept has full rank, and an RSS of {rss}.")
    rank = p.step("r", predictors + 1).ask("Find the rank.")
    model = Model("", sample, int(predictors.number), rank, p.given("RSS", rss))
    for statistic in (DF, R2):
        statistic(p, model).ask(f"Find {statistic.name}.", points=0.5)
    MSE(p, model)  # a step on the way, which is not asked
    ADJUSTED_R2(p, model).ask("Find adjusted $R^2$.")
    p.choose(
        "A predictor is dropped. What can happen to RSS?",
        [Option("It can rise.", right=True), Option("It can fall.", mistake=mistakes.DROPPING_LOWERS_RSS)],
        concept=True,
        points=2,
    )
