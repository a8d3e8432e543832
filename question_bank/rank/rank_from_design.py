"""Find the rank from the design itself, and which coefficients the data determine."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from quizgen.authoring import Draft, Option, Quantity, template
from quizgen.topic.data import legend, symbols
from quizgen.topic.least_squares import fit
from quizgen.topic.statistics import TERMS
from quizgen.words import counted, listed

# Who, the cases, the response, three parts in one unit, their total, the unit, and four other predictors.
SETTINGS = (
    "A bakery|batches|loaf volume|wheat flour|rye flour|spelt flour|total flour|kg|proving time (hours)|number of "
    "folds|number of loaves|time in the tin (hours)",
    "A tree nursery|trays|seedling height|bark|coir|loam|total compost|litres|waterings a week|time under glass "
    "(weeks)|number of feeds|number of thinnings",
    "A running club|runners|race time|road training|trail training|track training|total training|hours a "
    "week|number of earlier races|time in the club (years)|number of rest days|number of injuries",
    "A lecturer|students|exam mark|reading time|problem-solving time|group study time|total study time|hours a "
    "week|number of quizzes done|number of lectures missed|number of tutorials attended|"
    "number of other courses",
    "A courier firm|routes|driving time|home deliveries|shop deliveries|office deliveries|total "
    "deliveries|stops|driver experience (years)|number of roadworks|van age (years)|number of breaks",
    "A goat farm|goats|milk yield|hay|silage|grain|total feed|scoops a day|time since kidding (weeks)|time at "
    "pasture (hours a day)|age (years)|number of litters",
)
ALWAYS_TRUE = (
    Option(
        "The fitted values are still unique.",
        "They are the closest point to $y$ that the columns can make.",
        right=True,
    ),
    Option("Every least-squares solution has the same RSS.", "Each attains the same minimum.", right=True),
    Option("Some column can be dropped with no change in RSS.", "The others can rebuild it.", right=True),
    Option(
        "Different coefficients can give the same fitted values.",
        "The relation trades one column for others.",
        right=True,
    ),
)
NOT_ALWAYS = (
    Option(
        "The fitted values are no longer unique.",
        "Only the coefficients lose their uniqueness.",
        mistakes={"fit-not-unique": "Many sets of coefficients fit best, but all give the same fitted values."},
    ),
    Option(
        "Two programs may rightly report different values of RSS.",
        "The minimum is one number, however it is reached.",
        mistakes={"fit-not-unique": "Many sets of coefficients fit best, but all give the same fitted values."},
    ),
    Option(
        "Some pair of predictors has a correlation of 1 or −1.",
        "A relation among three or more columns need not show in any pair.",
    ),
    Option("No least-squares solution exists.", "There are infinitely many."),
    Option(
        "Not one of the coefficients is determined by the data.",
        "The coefficient of a column that is in no relation is determined.",
    ),
    Option(
        "Whichever column is dropped, the residuals do not change.", "Only a column that is in a relation is spare."
    ),
)


@dataclass(frozen=True)
class Relation:
    """The columns on the left add up to those on the right. Column 0 is the ones, and a repeat is a multiple."""

    left: tuple[int, ...]
    right: tuple[int, ...]

    def weight(self, column: int) -> int:
        return self.left.count(column) - self.right.count(column)

    def holds(self, row: Sequence[int]) -> bool:
        return sum(row[j] for j in self.left) == sum(row[j] for j in self.right)

    @property
    def text(self) -> str:
        def side(columns: tuple[int, ...]) -> str:
            terms = [f"{columns.count(j) if columns.count(j) > 1 else ''}x_{j}" for j in sorted(set(columns) - {0})]
            return " + ".join(terms + [str(columns.count(0))] * (0 in columns))

        # One order for all, so that the way an equation is written says nothing about whether it holds.
        left, right = sorted((self.left, self.right), key=lambda columns: (0 in columns, len(columns)))
        return f"${side(left)} = {side(right)}$"


# Makes a named quantity from a function of the relations that the student ticked.
Following = Callable[[str, Callable[[list[Relation]], int | None]], Quantity]


@dataclass
class Design:
    legend: list[str]
    rows: list[list[int]]  # each starts with the intercept's 1; the last is the case to be added
    relations: list[Relation]
    decoys: list[Relation]


@template(
    "rank-from-design",
    title="Reading a design matrix",
    topic="rank",
    level="advanced",
    minutes=12,
    cases={"full-rank": 3, "total": 2, "through-intercept": 3, "two-dependencies": 3, "these-cases": 3, "described": 3},
)
def rank_from_design(p: Draft) -> None:
    who, cases, response, *names = p.pick(SETTINGS).split("|")
    is_described = p.case == "described"
    design = draw_design(p, names)
    k, rows, relations = len(design.legend), design.rows[:-1], design.relations
    n = p.count("n", p.integer(14, 900) if is_described else len(rows))
    p.say(
        rf"{who} models {response} for {n} {cases} by least squares, "
        rf"with mean $\beta_0 + \beta_1 x_1 + \dots + \beta_{k} x_{k}$."
    )
    p.say(legend(design.legend))
    if is_described:
        parts, constant = listed(symbols(sorted(set(relations[0].left)))), relations[0].right.count(0)
        p.say(
            "You have not seen the data. You know only that, in every case, "
            + (
                f"{parts} are shares of a fixed total of {constant} {names[4]}."
                if constant
                else f"the total is made up of {parts} and nothing else."
            )
        )
    else:
        p.table(["Case", *symbols(range(1, k + 1))], [(i, *row[1:]) for i, row in enumerate(rows, 1)])

    following = ask_for_relations(p, design, is_described)
    if not is_described:
        p.say("The columns have no other linear relation, except what follows from any equations above that hold.")
    rank, df = ask_for_rank(p, n, k, relations, following, is_described)
    p.say(
        "Suppose, for the next two parts, that the rank is as great as it can be. " * is_described
        + "A quantity is *determined* if every least-squares solution gives it the same value."
    )
    ask_what_is_determined(p, k, relations, following)
    if is_described:
        ask_what_else(p)
    else:
        ask_about_new_case(p, design, following)
    p.choose(
        "In general, what must be true when the columns of a design matrix are linearly dependent?",
        [p.pick(ALWAYS_TRUE), *p.sample(NOT_ALWAYS, 3)],
    )
    interpret(p, rank, df, relations)


def draw_design(p: Draft, names: list[str]) -> Design:
    parts, (whole, unit, *others) = names[:3], names[3:]
    kind = p.case if p.case in ("total", "through-intercept") else p.pick(("total", "through-intercept"))
    k = p.integer(5 if p.case == "two-dependencies" else 4, 7)
    a, b, c, *rest = p.shuffled(range(1, k + 1))
    u, v = [*rest, 0][:2]
    rows = [[1, *[p.integer(1, 7) for _ in range(k)]] for _ in range(k + p.integer(3, 9))]
    fixed = p.integer(10, 16)
    total, shares = Relation((a, b), (c,)), Relation((a, b, c), (0,) * fixed)
    by_chance = p.pick((Relation((u,), (a, b)), Relation((u,), (a, a, c)), Relation((u,), (b, c, 0))))
    pair = p.pick((Relation((v,), (u, u)), Relation((v,), (u, 0, 0)), Relation((v,), (u, 0))))
    built_in = total if kind == "total" else shares
    relations = {"full-rank": [by_chance], "these-cases": [by_chance], "two-dependencies": [built_in, pair]}.get(
        p.case, [built_in]
    )
    accidental = {by_chance: u, pair: v}

    for row in rows:
        if total in relations:
            row[c] = row[a] + row[b]
        elif shares in relations:
            row[b] = p.integer(1, min(7, fixed - 1 - row[a]))
            row[c] = fixed - row[a] - row[b]
        for relation in relations:
            if relation in accidental:
                row[accidental[relation]] = sum(row[j] for j in relation.right)
    if relations[-1] in accidental and p.chance(75):
        rows[-1][accidental[relations[-1]]] += p.pick((-1, 1, 2))
    decoys = [total, shares, by_chance, Relation((a,), (b, u)), Relation((b, u), (c, 0))]
    if p.case == "full-rank":
        rows[p.integer(2, len(rows) - 2)][u] += p.pick((-1, 1))
        relations = []

    data = {str(j): [row[j] for row in rows[:-1]] for j in range(k + 1)}
    p.require(fit(data, "0", list(data)[1:]).rank == k + 1 - len(relations), "an unplanned dependency")
    # Most decoys get the constant that makes them true in one row, so that a single row settles nothing.
    decoys = (
        [by_chance] * (p.case == "full-rank")
        + [
            (fitted_to(decoy, p.pick(rows[:2])) if p.chance(60) else decoy)
            for decoy in p.shuffled(decoys)
            if decoy not in (*relations, by_chance)
        ]
        + [Relation((c,), (u, u))]
    )
    legend = {a: parts[0], b: parts[1], c: whole if total in relations else parts[2]}
    legend = {j: f"{name} ({unit})" for j, name in legend.items()} | dict(zip(rest, others, strict=False))
    return Design([legend[j] for j in range(1, k + 1)], rows, relations, decoys[: 4 - len(relations)])


def fitted_to(relation: Relation, row: list[int]) -> Relation:
    left, right = (tuple(filter(None, side)) for side in (relation.left, relation.right))
    gap = sum(row[j] for j in left) - sum(row[j] for j in right)
    return Relation(left + (0,) * -gap, right + (0,) * gap)


def ask_for_relations(p: Draft, design: Design, is_described: bool) -> Following:
    options = [
        Option(r.text, "It restates what is known." if is_described else "Every row agrees.", right=True)
        for r in design.relations
    ]
    for decoy in design.decoys:
        failing = [i for i, row in enumerate(design.rows[:-1], 1) if not decoy.holds(row)]
        p.require(failing, "a decoy holds")
        reason = f"It fails in case {failing[0]}{', though in no other' * (len(failing) == 1)}."
        options.append(Option(decoy.text, "Nothing that is known implies it." if is_described else reason))
    p.explain(
        "Put the description into symbols."
        if is_described
        else "Try each equation row by row. One failure rules it out, however well it does in the other rows."
    )
    none = Option(
        "None of the equations",
        "At least one holds." if design.relations else "Each one fails somewhere.",
        right=not design.relations,
    )
    choice = p.choose_all(
        f"Which equations {'are sure to ' * is_described}hold in every case?", [*options, none], points=3
    )
    offered = {relation.text: relation for relation in design.relations + design.decoys}

    def following(name: str, outcome: Callable[[list[Relation]], int | None]) -> Quantity:
        def follows(*ticked: Option) -> int | None:
            if none in ticked:
                return None if ticked[1:] else outcome([])
            return outcome([offered[option.text] for option in ticked])

        return p.after(choice, name, follows)

    return following


def ask_for_rank(
    p: Draft, n: Quantity, k: int, relations: list[Relation], following: Following, is_described: bool
) -> tuple[Quantity, Quantity]:
    columns, lost = p.count("k", k) + 1, following("d", len)
    through_intercept = sum(bool(relation.weight(0)) for relation in relations)
    p.explain(
        f"The design has a column of ones and $k = {k}$ predictors. "
        "Each independent relation makes one column redundant, and "
        + (f"their number is at least $d = {lost}$. " if is_described else f"here their number is $d = {lost}$. ")
        + "A constant in a relation is a multiple of the column of ones." * bool(through_intercept)
    )
    rank = p.step("r", columns - lost, symbol=r"r_{\max}" if is_described else None).possible(above=0, below=n)
    rank.ask(
        f"Find the {'greatest possible ' * is_described}rank of the design matrix, intercept column included.",
        points=0.5,
    )
    rank.mistake("terms", columns, TERMS)
    rank.mistake("intercept-left-out", rank - 1, "This leaves out the column of ones, which counts towards the rank.")
    wide = sum(len({*relation.left, *relation.right} - {0}) > 2 for relation in relations)
    rank.mistake(
        "pairs-only", rank + wide, "This looks only at pairs of predictors. A relation can involve three or more."
    )
    rank.mistake(
        "constant-ignored",
        rank + through_intercept,
        "This misses a relation with a constant in it, which involves the column of ones.",
    )
    if not relations:
        rank.mistake("nearly-dependent", rank - 1, "A relation that fails in even one row does not lower the rank.")
    p.explain(
        "Each unit of rank uses one degree of freedom" + ", so the greatest rank leaves the fewest" * is_described + "."
    )
    df = p.step("df", n - rank, symbol=r"\mathrm{df}_{\min}" if is_described else None).possible(above=0, below=n + 1)
    df.ask(f"Find the {'smallest possible number of ' * is_described}residual degrees of freedom.", points=0.5)
    return rank, df.mistake(
        "intercept-twice", n - rank - 1, "This subtracts the intercept twice. The rank already counts it."
    )


def betas(columns: Iterable[int]) -> str:
    return listed([rf"$\beta_{j}$" for j in sorted(columns)])


def determined(k: int, relations: list[Relation]) -> frozenset[int]:
    return frozenset(j for j in range(k + 1) if not any(relation.weight(j) for relation in relations))


def sum_and_difference(i: int, j: int, relations: list[Relation]) -> tuple[bool, ...]:
    """Whether each is determined."""
    return tuple(not any(r.weight(i) + sign * r.weight(j) for r in relations) for sign in (1, -1))


def ask_what_is_determined(p: Draft, k: int, relations: list[Relation], following: Following) -> None:
    everything, fixed = frozenset(range(k + 1)), determined(k, relations)
    for relation in relations:
        changes = [
            rf"${weight if abs(weight) > 1 else '-' * (weight < 0)}t$ to $\beta_{j}$"
            for j in range(k + 1)
            if (weight := relation.weight(j))
        ]
        p.explain(
            f"Because {relation.text}, adding {listed(changes)} leaves every fitted value as it was, "
            "for any number $t$."
        )
    p.explain(
        "A coefficient is determined only if no such change moves it."
        if relations
        else "At full rank, different coefficients always give different fitted values, so there is just one solution."
    )
    printed = everything - {max(*relation.left, *relation.right) for relation in relations}
    invented = [frozenset(p.sample(range(k + 1), p.integer(1, k))) for _ in range(6)]
    sets = list(dict.fromkeys([fixed, everything, frozenset(), printed, fixed ^ {0}, *invented]))[:5]
    p.require(len(sets) == 5, "too few options")
    dropped = {
        "only-one-undetermined": "Software reports the rest by setting one coefficient to 0, "
        "but that is a choice. Every coefficient in a relation can move."
    }
    p.choose(
        "Which of the coefficients are determined?",
        [
            Option(
                "All of them." if s == everything else f"Only {betas(s)}." if s else "None of them.",
                mistakes=dropped if s == printed and relations else {},
            )
            for s in sets
        ],
        by=following("fixed", lambda ticked: sets.index(own) if (own := determined(k, ticked)) in sets else 0),
    )

    by_outcome: dict[tuple[bool, ...], list[tuple[int, int]]] = {}
    for i, j in combinations(range(1, k + 1), 2):
        by_outcome.setdefault(sum_and_difference(i, j, relations), []).append((i, j))
    outcome = p.pick(list(by_outcome))
    i, j = p.pick(by_outcome[outcome])
    both = rf"$\beta_{i} + \beta_{j}$", rf"$\beta_{i} - \beta_{j}$"
    if relations:
        p.explain(
            f"Make {'each of those changes in turn' if relations[1:] else 'that change'}, and see whether $t$ cancels."
        )
        for text, sign in zip(both, (1, -1), strict=True):
            moves = [size for relation in relations if (size := relation.weight(i) + sign * relation.weight(j))]
            p.explain(
                f"{text} moves by ${moves[0] if abs(moves[0]) > 1 else '-' * (moves[0] < 0)}t$, "
                "so it is not determined."
                if moves
                else f"{text} does not move, so it is determined."
            )
    else:
        p.explain("Every coefficient is determined, and so is every combination of them.")
    texts: dict[tuple[bool, ...], str] = {
        (True, True): "Both",
        (True, False): "Only the sum",
        (False, True): "Only the difference",
        (False, False): "Neither",
    }
    p.choose(
        f"Which of {listed(both)} is determined?",
        [Option(text) for text in texts.values()],
        by=following("pair", lambda ticked: list(texts).index(sum_and_difference(i, j, ticked))),
        points=0.5,
    )


def ask_what_else(p: Draft) -> None:
    right = (
        "How many other independent relations the columns have.",
        "How many of the columns are linearly independent.",
        "The rank of the design.",
    )
    wrong = (
        Option(
            "Nothing: one relation removes exactly one column.",
            "It removes at least one. There may be other relations.",
            mistakes={"bound-as-rank": "One known relation gives only an upper limit for the rank."},
        ),
        Option("The values of the response in all of the cases.", "The rank depends on the predictors alone."),
        Option("The residual sum of squares.", "The rank depends on the predictors alone."),
        Option(
            "Whether any two predictors are perfectly correlated.",
            "A further relation could involve three or more columns.",
        ),
        Option(
            "Whether the errors are independent and normally distributed.",
            "Degrees of freedom are counted without any such assumption.",
        ),
    )
    p.choose(
        "Now drop that supposition. What more would you need, to be sure of the residual degrees of freedom?",
        [
            Option(p.pick(right), "Any further relation would lower the rank, and raise $n - r$.", right=True),
            *p.sample(wrong, 3),
        ],
        points=0.5,
    )


def ask_about_new_case(p: Draft, design: Design, following: Following) -> None:
    row = design.rows[-1]
    broken = [relation.text for relation in design.relations if not relation.holds(row)]
    p.explain(
        f"The new case breaks {broken[0]}, which held only on the earlier cases. So $r$ rises by 1 along with $n$, "
        "and $n - r$ stays as it was."
        if broken
        else ("The new case obeys every relation found above" if design.relations else "No column is redundant")
        + ", so the rank cannot rise. As $n$ rises by 1, so does $n - r$."
    )
    values = listed([f"$x_{j} = {value}$" for j, value in enumerate(row[1:], 1)])
    p.choose(
        f"One more case is added, with {values}. What happens to the rank and the residual degrees of freedom?",
        [
            Option("Only the rank rises."),
            Option("Only the degrees of freedom rise."),
            Option("The rank and the degrees of freedom both rise.", "They add up to $n$, which rises by only 1."),
            Option("Neither rises.", "They add up to $n$, which rises."),
        ],
        by=following("obeyed", lambda ticked: int(all(relation.holds(row) for relation in ticked))),
        points=0.5,
    )


def interpret(p: Draft, rank: Quantity, df: Quantity, relations: list[Relation]) -> None:
    if p.case == "described":
        p.meaning(
            f"A description gives only limits: the rank is at most {rank}, and the residual degrees of freedom are "
            f"at least {df}. The data may hold relations that nobody intended."
        )
    elif relations:
        p.meaning(
            f"The model has {counted(len(relations), 'more coefficient')} than these cases can tell apart. "
            "That limits what can be said about the coefficients, but the fitted values and RSS are unique."
            + " The relation is an accident of these cases, so other cases could give full rank."
            * (p.case == "these-cases")
        )
    else:
        p.meaning(
            "Every coefficient is determined, but not necessarily precisely: one relation nearly holds, "
            "and a single case is all that tells its columns apart."
        )
    slip, method = (
        ("nearly-dependent", "Accepting a relation that holds in all but one row")
        if not relations
        else ("constant-ignored", "Forgetting that a constant is a multiple of the column of ones")
        if relations[0].weight(0)
        else ("pairs-only", "Comparing the predictors only two at a time")
    )
    p.trap(
        f"{method} gives rank {rank.teach(slip)} instead of {rank}, "
        f"and {df.teach(slip)} residual degrees of freedom instead of {df}."
    )
