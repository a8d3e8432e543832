"""Best-subset selection from a table of every subset: RSS within a size, a criterion across sizes."""

from itertools import pairwise
from math import factorial, perm

from quizgen.authoring import Draft, Option, Quantity, figure, greatest, least, series, smallest, template
from quizgen.problem.numbers import Number
from quizgen.topic.criteria import (
    ADJUSTED,
    AIC,
    BIC,
    CP,
    LARGEST_WINS,
    Basis,
    Criterion,
    aic,
    bic,
    error_variance,
    mallows_cp,
)
from quizgen.topic.prediction import ask_which_are_true, fact
from quizgen.topic.statistics import Model, Sample, adjusted_r_squared, residual_df
from quizgen.topic.subsets import (
    FALSE_OF_ANY_SEARCH,
    Recipe,
    Subset,
    Subsets,
    cell,
    draw_subsets,
    explain_winners,
    named,
    show_subsets,
)
from quizgen.words import counted, listed

TRUE = (
    fact(
        "The best RSS of each size never rises as the size grows.",
        "Adding any predictor to one size's winner cannot raise its RSS, and the next winner does at least as well.",
    ),
    fact(
        "Among models of one size, AIC and adjusted $R^2$ always pick the same one.",
        "At one size the charge is the same for all, so both follow RSS.",
    ),
    fact(
        "The chosen model's fit tends to overstate how well it will predict.",
        "It was picked for fitting these cases well, which is partly luck.",
    ),
    fact(
        "A predictor can be in the best model of one size but missing from that of the next.",
        "Each size is searched afresh.",
    ),
)
FALSE = (
    Option(
        "Any model has a smaller RSS than every model with fewer predictors.",
        "A larger model can fit worse, unless it contains the smaller or is the best of its size.",
    ),
    Option("BIC can prefer a model that another of its size beats on RSS.", "At one size, BIC follows RSS."),
    Option(
        "The search is exhaustive, so the chosen model has the lowest test error.",
        "It is exhaustive only over fits to these cases.",
    ),
    Option(
        "The best pair is always made up of the two predictors that do best alone.",
        "Those two may carry much the same information.",
    ),
    *FALSE_OF_ANY_SEARCH,
)


@template(
    "best-subset",
    title="Best-subset selection",
    topic="selection",
    level="intermediate",
    minutes=15,
    cases={"agree": 3, "split": 3, "not-nested": 3, "full-wins": 1},
)
def best_subset(p: Draft) -> None:
    table = draw_subsets(p, p.integer(18, 30), draw_recipe(p))
    second = p.pick((CP, BIC, BIC, AIC) if p.case == "split" else (CP, BIC, AIC))
    winners = table.winners(p)
    scores = {criterion: table.scores(criterion, winners) for criterion in (ADJUSTED, second)}
    by_adj, by_second = (criterion.winner(p, values) for criterion, values in scores.items())
    p.require(all(table.rss[a] > table.rss[b] for a, b in pairwise(winners)), "a predictor changes nothing")
    p.require(by_second > 0 and (winners[1] < winners[2]) != (p.case == "not-nested"), "the nesting is wrong")
    p.require(
        {
            "agree": by_adj == by_second < table.k,
            "split": by_adj > by_second,
            "full-wins": by_adj == by_second == table.k,
        }.get(p.case, True),
        "the criteria do not do as the case says",
    )

    show_subsets(p, table)
    p.say(
        f"Use {second.definition}"
        + (
            f", where $s^2$ is the residual mean square of the model with all {table.k} predictors. "
            "Treat it as an estimate of prediction error, not as a check on bias."
            if second is CP
            else r", where $\ln$ is the natural logarithm."
        )
    )
    sample = Sample.given(p, table.n, table.sst)
    pair = Model("2", sample, 2, p.count("r_2", 3), ask_for_best_pair(p, table, winners))
    p.explain("The subscript 2 marks the best model of size 2. With the intercept, its rank is 3.")
    adj = adjusted_r_squared(p, pair, residual_df(p, pair)).ask("Find adjusted $R^2$ for that model.")
    basis = Basis(sample.n, sample.sst)
    if second is CP:
        p.explain("The full model gives the estimate of the error variance.")
        full = Model.given(p, str(table.k), sample, table.k, table.k + 1, table.rss[table.full])
        basis = Basis(sample.n, sample.sst, s2 := error_variance(p, full))
        value = mallows_cp(p, pair, s2)
    else:
        value = aic(p, pair) if second is AIC else bic(p, pair)
    value.ask(f"Find {second.name} for the same model.")

    rivals = {size: p.given(f"best_{size}", table.rss[winners[size]]) for size in range(1, table.k + 1) if size != 2}
    for criterion, asked in ((ADJUSTED, adj), (second, value)):
        ask_for_size(p, table, winners, criterion, scores[criterion], asked, rivals, basis)
    ask_which_are_true(p, "Which of these statements about best-subset selection are true in general?", TRUE, FALSE)
    ordered = ask_for_counts(p)

    verdict = (
        f", and so does {second.name}."
        if by_adj == by_second
        else f". But {second.name}, which charges more for each predictor, chooses {named(winners[by_second])}."
    )
    p.meaning(
        f"Adjusted $R^2$ chooses {named(winners[by_adj])}{verdict} The same {table.n} {table.story.cases} were used "
        f"to fit all {2**table.k} models and to choose among them, so the winner is likely to look better here than "
        "on new data. Another sample might choose another subset."
    )
    if p.case == "not-nested":
        p.trap(
            f"The best single predictor is {cell(winners[1])}, but it is not in the best pair. Keeping it and adding "
            f"the best partner gives an RSS of {pair.rss.teach('assumed-nested')} instead of {pair.rss}."
        )
    elif p.case == "full-wins":
        p.meaning("The full model wins here on merit, after paying for its size.")
        p.trap(ordered)
    elif p.case == "split":
        p.trap(
            "It is tempting to find one winner and assume that it wins on every criterion. "
            "But the model that adjusted "
            f"$R^2$ chooses scores about {second.text(scores[second][by_adj])} on {second.name}, against about "
            f"{second.text(scores[second][by_second])} for {named(winners[by_second])}."
        )
    else:
        r2 = [ADJUSTED.text(1 - Number(table.rss[winners[size]], table.sst)) for size in (table.k, by_adj)]
        p.require(r2[0] != r2[1], "the two values of R² print alike")
        p.trap(
            f"Comparing sizes by the ordinary $R^2$ picks the full model, with about {r2[0]} against about {r2[1]}. "
            "No subset can ever beat the full model on $R^2$, so that comparison says nothing."
        )


def draw_recipe(p: Draft) -> Recipe:
    k = p.integer(3, 4)
    if p.case == "not-nested":
        return Recipe([p.integer(30, 45), p.integer(30, 45), *p.sample((0, 30), k - 3), 0], blended=2, own_percent=70)
    strong = k if p.case == "full-wins" else p.integer(1, k - 1)
    effects = [p.integer(25, 50) for _ in range(strong)] + [12 if p.case == "split" else 0] * (k - strong)
    return Recipe(effects, blended=p.integer(0, 1), own_percent=130)


def ask_for_best_pair(p: Draft, table: Subsets, winners: list[Subset]) -> Quantity:
    p.explain("Models of one size pay the same charge under any of the criteria, so the best has the smallest RSS.")
    pairs = {f"RSS_{min(subset)}_{max(subset)}": table.rss[subset] for subset in table.of_size(2)}
    rss = p.step("RSS_2", smallest(*[p.given(name, value) for name, value in pairs.items()]))
    rss.possible(above=0, below=table.sst).ask("Find the best model with two predictors, and give its RSS.")
    p.remark(f"That is the model with {named(winners[2])}.")
    rss.mistake(
        "assumed-nested",
        min(table.rss[subset] for subset in table.neighbours(winners[1], 2)),
        "This is the best pair that contains the best single predictor. The best pair of all need not contain it.",
    )
    first, second, *_ = sorted(table.of_size(1), key=table.rss.__getitem__)
    return rss.mistake(
        "best-two-singles",
        table.rss[first | second],
        "This pairs the two predictors that do best alone. Compare the RSS of the pairs themselves.",
    )


def ask_for_size(
    p: Draft,
    table: Subsets,
    winners: list[Subset],
    criterion: Criterion,
    scores: list[Number],
    asked: Quantity,
    rivals: dict[int, Quantity],
    basis: Basis,
) -> None:
    best, sizes = criterion.winner(p, scores), range(1, table.k + 1)
    p.explain(
        "Only the best model of each size can win, so work out the criterion for those."
        if criterion is ADJUSTED
        else "The same models compete, and now the lowest value wins."
    )
    explain_winners(p, table, criterion, winners, scores)
    p.explain(f"The {'highest' if criterion.higher_wins else 'lowest'} is at size {best}, with {named(winners[best])}.")
    if criterion is ADJUSTED:
        draw_figures(p, table, winners, scores, best)
        tempting, mistake = table.k, {"r2-across-sizes": "The full model has the smallest RSS, but size has a price."}
    else:
        tempting, mistake = max(sizes, key=scores.__getitem__), LARGEST_WINS
    values = [asked if size == 2 else criterion.formula(rivals[size], size + 1, basis) for size in sizes]
    p.choose(
        f"Of all the models in the table, which does {criterion.name} choose?",
        [
            Option(
                f"The best model with {counted(size, 'predictor')}" if size < table.k else "The full model",
                mistakes=mistake if size == tempting else {},
            )
            for size in sizes
        ],
        by=(greatest if criterion.higher_wins else least)(*values),
        shuffle=False,
    )


def draw_figures(p: Draft, table: Subsets, winners: list[Subset], adj: list[Number], best: int) -> None:
    sizes, rss = range(table.k + 1), [table.rss[subset] for subset in winners]
    others = [subset for subset in table.rss if subset not in winners]
    p.explain(
        figure(
            f"RSS against size for every subset. The best of each size falls at every step: {listed(rss)}.",
            "Number of predictors",
            "RSS",
            series("Best of each size", "joined", sizes, rss),
            series("Other subsets", "rings", map(len, others), [table.rss[subset] for subset in others]),
        )
    )
    p.explain(
        figure(
            f"Adjusted R² of the best model of each size from 1 to {table.k}. It is highest at size {best}.",
            "Number of predictors",
            ADJUSTED.plain,
            series("Best of each size", "joined", sizes[1:], adj[1:]),
            series("Highest", "rings", [best], [adj[best]]),
        )
    )


def ask_for_counts(p: Draft) -> str:
    """Returns a sentence on the cost of counting ordered lists."""
    pool, size = p.integer(7, 16), p.integer(2, 4)
    k = p.count("k", pool)
    p.explain("Each of the $k$ candidates is either in or out, so each one doubles the count.")
    every = p.step("models", 2**k, kind="integer")
    every.mistake("no-empty-model", every - 1, "This leaves out the model with the intercept alone.")
    every.mistake("square-for-power", k * k, "This is $k^2$. Each candidate doubles the number of subsets.")
    every.mistake("stepwise-count", 1 + k * (k + 1) / 2, "This is the number of models on a stepwise search.")
    every.ask(
        f"A larger study has {pool} candidate predictors. How many models does best-subset selection fit there, "
        "counting the one with the intercept alone?"
    )
    p.explain(
        f"Count the ways to pick {size} predictors in order. Each subset arises in {factorial(size)} orders, "
        "which all give one model, so divide by that."
    )
    in_order = k * (k - 1)
    for taken in range(2, size):
        in_order *= k - taken
    some = p.step("subsets", in_order / factorial(size), kind="integer", symbol=rf"\binom{{k}}{{{size}}}")
    some.mistake("ordered-selections", perm(pool, size), "This counts ordered lists. Order does not change a model.")
    some.ask(f"How many of those models have exactly {size} predictors?")
    return (
        f"When counting models, order does not matter: counting ordered lists of {size} predictors gives "
        f"{some.teach('ordered-selections')} instead of {some}."
    )
