"""Forward selection and backward elimination, followed through a table of every subset."""

from dataclasses import dataclass
from itertools import pairwise, permutations

from quizgen.authoring import Draft, Option, Quantity, figure, less, series, template
from quizgen.problem.numbers import Number
from quizgen.topic.criteria import ADJUSTED, AIC, Basis, Criterion
from quizgen.topic.data import symbols
from quizgen.topic.prediction import ask_which_are_true, fact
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
from quizgen.words import listed

Order = tuple[int, ...]

RECIPES = {
    "agree": (Recipe([50, 0, 0, 0]), Recipe([45, 35, 0, 0], 1, 90), Recipe([35, 40, 30, 0], 1, 70)),
    "forward-misses": (Recipe([45, 35, 0, 0], 2, 70), Recipe([45, 45, 30, 0], 2, 60)),
    "backward-misses": (Recipe([10, 10, 10, 10], 3, 25), Recipe([20, 20, 20, 0], 3, 25)),
    "overlapping-pair": (Recipe([20, 35, 0, 20], 1, 20, True), Recipe([20, 35, 30, 20], 1, 20, True)),
    "forward-stops-at-once": (Recipe([-150, 0, 0, 148], 1, 25),),
    "backward-stops-at-once": (Recipe([50, 35, 30, 25]),),
}
TRUE = (
    fact(
        "The models along a backward path are nested.",
        "Each is the one before with a predictor removed, just as each forward model is the one before with one added.",
    ),
    fact(
        "The first predictor that forward selection adds always gives the best model of size 1.",
        "That step tries every model of size 1.",
    ),
    fact(
        "At any size, best-subset selection has an RSS at least as small as either search.",
        "It tries their models, and all the others too.",
    ),
    fact(
        "Forward selection can start when there are more candidates than cases.",
        "It begins with small models, and need never fit the full one.",
    ),
)
FALSE = (
    Option(
        "The models along a forward path are nested, but those along a backward path need not be.",
        "A removed predictor never returns, so each backward model lies inside the one before.",
        mistakes={"backward-not-nested": "Each backward model lies inside the one before, so that path is nested too."},
    ),
    Option(
        "If each of two predictors can be removed at little cost, then both can.",
        "Each may be spare only because the other is there.",
    ),
    Option("Forward selection can remove a predictor that it added earlier.", "It only ever adds."),
    *FALSE_OF_ANY_SEARCH,
    Option(
        "Backward elimination by AIC can start from a full model with no residual degrees of freedom.",
        "That model fits perfectly, and an RSS of 0 has no logarithm.",
    ),
)


@dataclass(frozen=True)
class Search:
    """A path run to its end, and the place on it where the rule stops."""

    name: str
    path: list[Subset]
    scores: list[Number]
    stop: int

    @property
    def order(self) -> Order:
        return tuple(min(before ^ after) for before, after in pairwise(self.path))

    @property
    def final(self) -> Subset:
        return self.path[self.stop]


@template(
    "stepwise",
    title="Stepwise selection",
    topic="selection",
    level="intermediate",
    minutes=15,
    cases={**dict.fromkeys(RECIPES, 2), "forward-misses": 3, "backward-misses": 4},
)
def stepwise(p: Draft) -> None:
    criterion = p.pick((ADJUSTED, AIC))
    table = draw_subsets(p, p.integer(15, 24), p.pick(RECIPES[p.case]))
    forward = search(p, table, criterion, "forward selection", range(table.k + 1))
    backward = search(p, table, criterion, "backward elimination", range(table.k, -1, -1))
    winners = table.winners(p)
    scores = table.scores(criterion, winners)
    best = winners[criterion.winner(p, scores)]
    alone = ranked(table, table.of_size(1), frozenset())
    spare = spare_predictors(table, criterion)
    both = forward.final == backward.final == best
    p.require(
        {
            "agree": both and 0 < len(best) < table.k and alone != forward.order,
            "forward-misses": forward.final != best == backward.final and forward.path[2] != winners[2],
            "backward-misses": backward.final != best == forward.final,
            "overlapping-pair": both
            and len(spare) > backward.stop > 0
            and 4 * table.rss[table.full - spare] > 5 * table.rss[table.full],
            "forward-stops-at-once": forward.stop == 0 and best,
            "backward-stops-at-once": backward.stop == 0,
        }[p.case]
        and bool(forward.stop) != (p.case == "forward-stops-at-once"),
        "the searches do not do as the case says",
    )

    show_subsets(p, table)
    p.say(
        f"Models are judged by {criterion.name}, with {criterion.definition}"
        + r", where $\ln$ is the natural logarithm" * (criterion is AIC)
        + ". Forward selection starts with no predictors and adds one at each step. Backward elimination starts with "
        f"all {table.k} and removes one at each step. Each step makes the change that gives the best {criterion.name}. "
        f"The stopping rule: a search stops when its next step would not improve {criterion.name}."
    )
    ends = [
        ask_forward(p, table, criterion, forward, backward, alone),
        ask_backward(p, table, criterion, forward, backward, alone, spare),
    ]
    p.explain("The best model of all is the best of its own size, so only these need comparing.")
    explain_winners(p, table, criterion, winners, scores)
    ask_about_best(p, table, criterion, forward, backward, best, ends)
    ask_for_count(p)
    ask_which_are_true(p, "Which of these statements are true in general?", TRUE, FALSE)
    p.meaning(
        "A stepwise search looks only one step ahead and never undoes a step, so it can miss the best subset. "
        + (
            "Here both searches find it, but with other data either can miss it."
            if both
            else f"Here it is missed by {listed([s.name for s in (forward, backward) if s.final != best])}."
        )
        + f" Even the best subset is only the best on these {table.n} {table.story.cases}: "
        "it need not be the true model, or predict best."
    )
    p.trap(trap(p, table, criterion, forward, backward, best, alone, spare))


def search(p: Draft, table: Subsets, criterion: Criterion, name: str, sizes: range) -> Search:
    path = table.of_size(sizes[0])
    for size in sizes[1:]:
        path.append(table.closest(p, table.neighbours(path[-1], size)))
    scores, stop = table.scores(criterion, path), 0
    while stop < table.k and criterion.winner(p, scores[stop : stop + 2]) == 1:
        stop += 1
    return Search(name, path, scores, stop)


def end_of(table: Subsets, criterion: Criterion, start: Subset, order: Order) -> Subset:
    """Where the stopping rule ends a search that makes its changes in this order."""
    path = [start ^ frozenset(order[:steps]) for steps in range(table.k + 1)]
    costs = [criterion.cost(score) for score in table.scores(criterion, path)]
    return path[next((step for step in range(table.k) if costs[step + 1] >= costs[step]), table.k)]


def ranked(table: Subsets, subsets: list[Subset], start: Subset) -> Order:
    """The predictor by which each subset differs from `start`, from the smallest RSS up."""
    return tuple(min(subset ^ start) for subset in sorted(subsets, key=table.rss.__getitem__))


def spare_predictors(table: Subsets, criterion: Criterion) -> Subset:
    """Those whose removal from the full model, each by itself, improves the criterion."""
    subsets = table.of_size(table.k - 1)
    full, *costs = map(criterion.cost, table.scores(criterion, [table.full, *subsets]))
    return frozenset(min(table.full - subset) for subset, cost in zip(subsets, costs, strict=True) if cost < full)


def ask_forward(
    p: Draft, table: Subsets, criterion: Criterion, forward: Search, backward: Search, alone: Order
) -> Quantity:
    p.explain("The models tried at one step are all the same size, so the best is the one with the smallest RSS.")
    reached = ask_for_order(
        p,
        table,
        criterion,
        forward,
        "added",
        {
            "one-predictor-order": (
                alone,
                "This ranks the predictors by their fit alone. Judge each with those already in.",
            ),
            "backward-reversed": (backward.order[::-1], "This is the backward path reversed. The two can differ."),
        },
    )
    p.explain(f"Across sizes, use {criterion.name}. For {named(forward.path[1])}, of rank 2:")
    rss, basis = p.given("RSS", table.rss[forward.path[1]]), Basis(p.count("n", table.n), p.given("SST", table.sst))
    p.step(
        "first",
        criterion.formula(rss, p.count("r", 2), basis),
        kind="proportion" if criterion is ADJUSTED else "number",
        symbol=r"R^2_{\mathrm{adj}}" if criterion is ADJUSTED else r"\mathrm{AIC}",
    )
    return ask_for_stop(p, table, criterion, forward, reached, {})


def ask_backward(
    p: Draft, table: Subsets, criterion: Criterion, forward: Search, backward: Search, alone: Order, spare: Subset
) -> Quantity:
    worst, left = [], table.full
    while left:
        worst.append(ranked(table, table.neighbours(left, len(left) - 1), left)[-1])
        left -= {worst[-1]}
    once = ranked(table, table.of_size(table.k - 1), table.full)
    p.explain("Each step removes the predictor that is missed least: the one whose removal leaves the smallest RSS.")
    reached = ask_for_order(
        p,
        table,
        criterion,
        backward,
        "removed",
        {
            "worst-removal": (tuple(worst), "This removes the predictor that is missed most. Keep the best model."),
            "ranked-once": (once, "This ranks the removals once, from the full model. Compare afresh at each step."),
            "forward-reversed": (forward.order[::-1], "This is the forward path reversed. The two can differ."),
            "weakest-alone": (alone[::-1], "This goes by each predictor's fit alone, not by what it adds to the rest."),
        },
    )
    feedback = "This removes at once every predictor that the full model could spare. Remove one, then look again."
    p.explain(f"Follow that path from the full model for as long as {criterion.name} improves.")
    return ask_for_stop(p, table, criterion, backward, reached, {"several-at-once": (table.full - spare, feedback)})


def ask_for_order(
    p: Draft, table: Subsets, criterion: Criterion, found: Search, verb: str, wrong: dict[str, tuple[Order, str]]
) -> Quantity:
    """Returns the RSS of the model at which the chosen order stops."""
    rows = []
    for step, (before, after) in enumerate(pairwise(found.path), 1):
        tried = [
            f"{cell(s ^ before)}: {table.rss[s]}"
            for s in sorted(table.neighbours(before, len(after)), key=lambda s: min(s ^ before))
        ]
        rows.append((step, cell(before), "; ".join(tried), cell(before ^ after)))
    p.explain_table(["Step", "Model so far", f"RSS with each one {verb}", verb.capitalize()], rows, align="rlll")

    # Three orders for each of two openings, so that counting what the options share does not find the right one.
    orders = list(dict.fromkeys([found.order, *[order for order, _ in wrong.values()]]))
    orders += p.shuffled([order for order in permutations(found.order) if order not in orders])
    openings = list(dict.fromkeys(order[0] for order in orders))[:2]
    shown = [order for first in openings for order in [order for order in orders if order[0] == first][:3]]
    choice = p.choose(
        f"Suppose that {found.name} ignores the stopping rule and runs to the end. "
        f"In what order are the predictors {verb}?",
        [
            Option(
                ", ".join(symbols(order)),
                right=order == found.order,
                mistakes={name: feedback for name, (slip, feedback) in wrong.items() if slip == order},
            )
            for order in shown
        ],
    )
    ends = [table.rss[end_of(table, criterion, found.path[0], order)] for order in shown]
    return p.after(choice, f"RSS_{found.name.split()[0]}", lambda option: ends[choice.options.index(option)])


def ask_for_stop(
    p: Draft, table: Subsets, criterion: Criterion, found: Search, stop: Quantity, wrong: dict[str, tuple[Subset, str]]
) -> Quantity:
    reached = found.path[: found.stop + 2]
    verdicts = ["start", *["better: go on"] * found.stop, "worse: do not take this step"]
    p.explain_table(
        ["Model", "RSS", criterion.heading, "Verdict"],
        [
            (cell(subset), table.rss[subset], criterion.text(score), verdict)
            for subset, score, verdict in zip(reached, found.scores, verdicts, strict=False)
        ],
        align="lrrl",
    )
    p.explain(f"So {found.name} ends with {named(found.final)}, and an RSS of {stop}.")
    stop.ask(f"With the stopping rule, find the model at which {found.name} ends, and give its RSS.")
    stop.mistake(
        "step-too-far", table.rss[reached[-1]], "This takes the step that makes the criterion worse. Stop before it."
    )
    stop.mistake(
        "stopped-by-rss", table.rss[table.full], "RSS always favours the full model. Decide each step by the criterion."
    )
    for name, (subset, feedback) in wrong.items():
        stop.mistake(name, table.rss[subset], feedback)
    return stop


def ask_about_best(
    p: Draft,
    table: Subsets,
    criterion: Criterion,
    forward: Search,
    backward: Search,
    best: Subset,
    sums: list[Quantity],
) -> None:
    p.explain(
        f"The best is the model with {named(best)}. Forward selection ends with {named(forward.final)}, "
        f"and backward elimination with {named(backward.final)}."
    )
    # The intercept-only model would squash the scale, so it is drawn only where a search ends there.
    lines = [
        [(len(subset), score) for subset, score in zip(s.path, s.scores, strict=True) if subset or not forward.stop]
        for s in (forward, backward)
    ]
    ends = [len(s.final) for s in (forward, backward)], [s.scores[s.stop] for s in (forward, backward)]
    p.explain(
        figure(
            f"{criterion.plain} against size along both paths. Forward selection ends at size {len(forward.final)} "
            f"and backward elimination at size {len(backward.final)}. The best subset has size {len(best)}.",
            "Number of predictors",
            criterion.plain,
            series("Forward path", "line", *zip(*lines[0], strict=True)),
            series("Backward path", "dashed", *zip(*lines[1], strict=True)),
            series("Where a search ends", "rings", *ends),
            series("Best subset", "dots", [len(best)], table.scores(criterion, [best])),
        )
    )
    p.require(list(table.rss.values()).count(table.rss[best]) == 1, "the best model shares its RSS")
    best_rss = p.count("RSS_best", table.rss[best])
    forward_misses, backward_misses = (less(0, abs(rss - best_rss)) for rss in sums)
    p.choose(
        f"With the stopping rule, which searches end at the model with the best {criterion.name} in the whole table?",
        [
            Option("Both searches"),
            Option("Forward selection only"),
            Option("Backward elimination only"),
            Option("Neither search"),
        ],
        by=2 * forward_misses + backward_misses,
        shuffle=False,
    )


def ask_for_count(p: Draft) -> None:
    k = p.count("k", p.integer(7, 25))
    every = 2**k
    p.explain("After the starting model, the first step tries $k$ models, the next $k - 1$, and so on down to 1.")
    fits = p.step("fits", 1 + k * (k + 1) / 2, kind="integer")
    fits.mistake("start-left-out", fits - 1, "This leaves out the starting model, with the intercept alone.")
    fits.mistake("all-subsets", every, "This counts every subset. A stepwise search tries far fewer.")
    fits.mistake("path-only", k + 1, "This counts only the models that are kept. Each step tries several.")
    fits.ask(
        f"A larger study has {k} candidate predictors, and many more cases. How many models does forward selection fit "
        "if it runs to the end, counting the one with the intercept alone?"
    )
    p.remark(f"Trying every subset would take {every} fits.")


def trap(
    p: Draft,
    table: Subsets,
    criterion: Criterion,
    forward: Search,
    backward: Search,
    best: Subset,
    alone: Order,
    spare: Subset,
) -> str:
    rss = table.rss
    if p.case == "agree":
        return (
            f"Ranking the predictors by their fit alone gives {', '.join(symbols(alone))}, but they enter as "
            f"{', '.join(symbols(forward.order))}. What a predictor adds depends on what is already in the model."
        )
    if p.case == "forward-misses":
        pair = table.winners(p)[2]
        return (
            f"It is tempting to take forward selection's pair, {named(forward.path[2])}, for the best pair. Its RSS is "
            f"{rss[forward.path[2]]}, against {rss[pair]} for {named(pair)}. The search never tries that pair, "
            f"as it is already committed to {cell(forward.path[1])}."
        )
    if p.case == "backward-misses":
        lost = best - backward.final
        p.require(lost, "backward elimination only stops too soon")
        return (
            f"Starting from the full model does not make a search safe. Backward elimination removes "
            f"{listed(symbols(sorted(lost)))}, which the best subset needs, and never looks back. "
            f"It ends with an {criterion.name} of about {criterion.text(backward.scores[backward.stop])}, "
            f"against about {criterion.text(forward.scores[forward.stop])} for the best subset."
        )
    if p.case == "overlapping-pair":
        return (
            f"The full model could spare {' or '.join(symbols(sorted(spare)))}, one at a time. "
            "Removing them together sends RSS from "
            f"{rss[table.full]} to {rss[table.full - spare]}. A predictor can be spare only because another stands in "
            "for it, so look again after each removal."
        )
    if p.case == "forward-stops-at-once":
        return (
            f"No predictor pays its way alone, so it is tempting to call them all useless. Yet {named(best)} together "
            f"cut RSS from {table.sst} to {rss[best]}. Forward selection cannot see a gain that needs two steps."
        )
    return (
        f"There is always a weakest predictor, here {cell(table.full - backward.path[1])}, but it need not go. "
        f"Removing it raises RSS from {rss[table.full]} to {rss[backward.path[1]]}, which is more than the smaller "
        "size makes up for. A search can stop before its first step."
    )
