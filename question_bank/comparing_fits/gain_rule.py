"""Adjusted R² rises exactly when the drop in RSS per added dimension beats the smaller model's MSE."""

from dataclasses import dataclass

from quizgen.authoring import Draft, Option, Quantity, figure, greatest, less, series, smallest, template, total
from quizgen.topic.data import share_of, total_sum_of_squares
from quizgen.topic.nested import EVIDENT_RELATIONS, added_rank
from quizgen.topic.statistics import DEFINITIONS, Model, Sample, residual_mean_square
from quizgen.topic.stories import STORIES, Story
from quizgen.words import counted

MOST_CASES = 40
ADDED_RANK = {"rise": (1, 4), "fall": (1, 4), "tie": (2, 4), "spread-thin": (2, 4), "redundant-column": (1, 3)}


@dataclass
class Worked:
    small: Model
    large: Model
    df: Quantity  # of the smaller model
    q: Quantity
    drop: Quantity
    gain: Quantity
    bar: Quantity


@template(
    "gain-rule",
    title="What an addition has to gain",
    topic="comparing fits",
    level="intermediate",
    minutes=8,
    cases={"rise": 3, "fall": 2, "tie": 2, "spread-thin": 3, "redundant-column": 2},
)
def gain_rule(p: Draft) -> None:
    story = p.pick(STORIES)
    n, extra = p.integer(18, MOST_CASES), p.integer(*ADDED_RANK[p.case])
    kept, added = draw_predictors(p, story, extra)
    rank = len(kept) + 1
    sst = total_sum_of_squares(p, story, n)
    rss, fall = draw_sums(p, sst, n - rank, extra)

    sample = Sample.given(p, n, sst)
    labels = p.shuffled("12")
    small = Model.given(p, labels[0], sample, len(kept), rank, rss)
    large = Model.given(p, labels[1], sample, len(kept + added), rank + extra, rss - fall)
    df = p.count(f"df_{small.label}", n - rank)
    # Whichever of the two is shown must not be the answer to a part.
    shows_drop = p.case == "tie" or (extra > 1 and p.chance(40))
    p.say(
        f"{story.who} fits two regression models for {story.described} to the same {n} {story.cases}, "
        f"for which {sample.sst.stated}. {large.name} contains {small.name}."
    )
    p.table(
        ["Model", "Predictors"],
        sorted([(small.label, ", ".join(kept)), (large.label, ", ".join(kept + added))]),
        align="ll",
    )
    p.say(
        f"{small.name} has {small.rss.stated}, on {df} residual degrees of freedom. "
        + (f"The RSS of {large.name} is lower by {fall}." if shows_drop else f"{large.name} has {large.rss.stated}.")
    )
    p.say(f"{DEFINITIONS} {EVIDENT_RELATIONS}")

    if p.case == "redundant-column":
        p.explain(
            f"{large.name} adds {len(added)} columns, but {story.multiple.described} is just {story.multiple.factor} "
            f"times {story.predictors[story.multiple.of].described}, so that column adds no rank. "
            f"With the intercept, the ranks are {small.rank} and {large.rank}."
        )
    else:
        p.explain(f"No column is redundant, so with the intercept the ranks are {small.rank} and {large.rank}.")
    q = added_rank(p, small, large, len(added))
    q.ask(f"How many independent dimensions, $q$, does {large.name} add? That is, by how much does the rank rise?")

    p.explain("Each added dimension costs one residual degree of freedom, so share the drop $D$ in RSS among them.")
    drop = p.given("D", fall) if shows_drop else p.step("D", small.rss - large.rss)
    gain = p.step("gain", drop / q).ask("Find the drop in RSS per added dimension.")
    gain.mistake("drop-undivided", drop, "This is the whole drop in RSS. Share it among the added dimensions.")
    bar = residual_mean_square(p, small, df).ask(f"Find the residual mean square (MSE) of {small.name}.")
    bar.mistake("total-mean-square", sample.sst / (sample.n - 1), "This is the total mean square. Use RSS, not SST.")
    bar.mistake(
        "larger-df", small.rss / (df - q), "This divides the smaller model's RSS by the other's degrees of freedom."
    )

    worked = Worked(small, large, df, q, drop, gain, bar)
    ask_for_direction(p, worked)
    break_even = ask_for_break_even(p, worked)
    ask_for_most_dimensions(p, worked)
    interpret(p, worked, break_even)


def draw_predictors(p: Draft, story: Story, extra: int) -> tuple[list[str], list[str]]:
    """The smaller model's predictors, and those added to them."""
    names = p.shuffled([predictor.described for predictor in story.predictors])
    size = p.integer(1, 3)
    if p.case != "redundant-column":
        return names[:size], names[size : size + extra]
    repeated = story.predictors[story.multiple.of].described
    names.remove(repeated)
    return p.shuffled([repeated, *names[: size - 1]]), p.shuffled([story.multiple.described, *names[-extra:]])


def draw_sums(p: Draft, sst: int, df: int, q: int) -> tuple[int, int]:
    """The smaller model's RSS, and the drop from it."""
    rss = share_of(p, sst, 30, 70)
    if p.case == "tie":
        return rss // df * df, rss // df * q
    # The drop, as a percentage of the smaller model's MSE.
    low, high = {
        "rise": (125 * q, 200 * q + 100),
        "fall": (25, 88),
        "spread-thin": (115, 88 * q),
        "redundant-column": (108 * q, 94 * (q + 1)),
    }[p.case]
    return rss, rss * p.integer(low, high) // (100 * df)


def ask_for_direction(p: Draft, w: Worked) -> None:
    rises, falls = w.gain.number > w.bar.number, w.gain.number < w.bar.number
    p.explain(
        "On one sample, the model with the smaller MSE has the higher adjusted $R^2$. Write RSS and df for the "
        f"values of {w.small.name}. Then {w.large.name} has the smaller MSE exactly when"
    )
    p.display(
        r"\frac{\mathrm{RSS} - D}{\mathrm{df} - q} \lt \frac{\mathrm{RSS}}{\mathrm{df}}",
        r"\iff \frac{D}{q} \gt \frac{\mathrm{RSS}}{\mathrm{df}}",
    )
    p.explain(
        f"So the MSE of {w.small.name} is the bar that the gain per dimension must clear. Here the gain, {w.gain}, "
        + (f"is {'above' if rises else 'below'} the bar of {w.bar}." if rises or falls else "equals the bar exactly.")
    )
    rule_reversed = {
        "rule-reversed": "Check which way the rule runs: a gain per dimension above the smaller model's MSE is good."
    }
    too_hopeful = {
        "any-drop-will-do": "A lower RSS is not enough. It is the drop per added dimension that has to beat the "
        "smaller model's MSE."
    }
    p.choose(
        f"What happens to adjusted $R^2$ on going from {w.small.name} to {w.large.name}?",
        [
            Option("It rises", mistakes=too_hopeful | (rule_reversed if falls else {})),
            Option("It falls", mistakes=rule_reversed if rises else {}),
            Option("It stays exactly the same"),
        ],
        by=greatest(w.gain, w.bar),
        shuffle=False,
    )
    p.remark(f"Comparing the gain with the MSE of {w.large.name} instead always gives the same verdict.")


def ask_for_break_even(p: Draft, w: Worked) -> Quantity:
    rss, sample = w.small.rss, w.small.sample
    p.explain(f"For a tie, {w.large.name} needs the same MSE as {w.small.name}, on its own degrees of freedom.")
    df = p.step(f"df_{w.large.label}", w.df - w.q)
    break_even = p.step("RSS_tie", w.bar * df).also(rss - w.q * w.bar).also(rss * (df / w.df))
    mst = sample.sst / (sample.n - 1)
    adj = p.step("adj", 1 - w.bar / mst, kind="proportion", show=False).possible()
    break_even.also((1 - adj) * mst * df)
    break_even.ask(f"What RSS would give {w.large.name} exactly the same adjusted $R^2$ as {w.small.name}?")
    break_even.mistake("drop-for-rss", w.q * w.bar, "This is the drop needed for a tie. Find the RSS that it leaves.")
    break_even.mistake("one-dimension", rss - w.bar, "This allows for one added dimension only.")
    return break_even


def ask_for_most_dimensions(p: Draft, w: Worked) -> None:
    # With a whole MSE, the drop can be an exact multiple of it, where the last dimension only ties.
    whole = p.integer(1, 6)
    is_exact = p.case == "tie" and whole + 1 != w.q.number and p.chance(60)
    percent = 100 if is_exact else p.integer(20, 85)
    drop = p.given("D_3", int(w.bar.number * (100 * whole + percent) // 100))
    p.explain("The rule $D/q \\gt \\mathrm{MSE}$ says that $q$ must be less than $D/\\mathrm{MSE}$.")
    limit = p.step("limit", drop / w.bar)
    below_limit = total(*[less(q, limit) for q in range(1, MOST_CASES)])
    most = p.step("q_3", smallest(below_limit, w.df - 1), kind="integer", show=False)
    p.explain(
        f"The largest whole number below that is {most}. "
        f"With {whole + 1} dimensions, adjusted $R^2$ would {'only tie' if is_exact else 'fall'}."
    )
    most.ask(
        f"Model 3 adds other predictors to {w.small.name}, which lower its RSS by {drop}. Model 3's "
        f"adjusted $R^2$ is strictly higher than that of {w.small.name}. At most how many dimensions does it add?"
    )
    most.mistake("one-too-many", most + 1, "With this many, the drop per dimension no longer exceeds the bar.")


def interpret(p: Draft, w: Worked, break_even: Quantity) -> None:
    s, big, q = w.small.name, w.large.name, int(w.q.number)
    side = "on" if p.case == "tie" else "below" if w.gain.number > w.bar.number else "above"
    p.meaning(
        f"Adjusted $R^2$ charges one MSE of {s} for each added dimension. With {counted(q, 'added dimension')}, "
        f"{big} breaks even at an RSS of {break_even}. Its actual RSS is {w.large.rss}, so it "
        + {"on": "neither gains nor loses.", "below": "more than pays its way.", "above": "does not pay its way."}[side]
    )
    p.meaning(
        figure(
            f"RSS against the number of added dimensions. The break-even line falls from {s}; {big} lies {side} it.",
            "Dimensions added",
            "RSS",
            series("Break-even line", "dashed", (0, q + 1), (w.small.rss.number, break_even.number - w.bar.number)),
            series(s, "dots", [0], [w.small.rss.number]),
            series(big, "rings", [q], [w.large.rss.number]),
        )
    )
    p.meaning(
        "The rule is algebra, not a significance test. Clearing the bar does not show that an addition has a real "
        "effect, and failing to clear it does not show that it has none."
    )
    if p.case in ("spread-thin", "tie"):
        p.trap(
            f"The whole drop, {w.gain.teach('drop-undivided')}, is above the bar of {w.bar}, which suggests a rise. "
            f"But it has to pay for {q} dimensions, and that leaves only {w.gain} for each."
        )
    elif p.case == "redundant-column":
        p.trap(
            f"Counting columns gives $q = {w.q.teach('q-from-terms')}$ and a gain of {w.gain.teach('q-from-terms')}. "
            f"That is below the bar of {w.bar}, and wrongly suggests a fall. A redundant column costs nothing."
        )
    elif p.case == "fall":
        p.trap(
            f"RSS falls by {w.drop}, so it is tempting to call {big} an improvement. But adding predictors can never "
            f"raise RSS. To break even, it had to fall by {break_even.teach('drop-for-rss')}."
        )
    else:
        p.trap(
            f"Taking the total mean square as the bar gives {w.bar.teach('total-mean-square')} instead of {w.bar}. "
            f"That is the bar for adding to a model with no predictors; here the comparison is with {s}."
        )
