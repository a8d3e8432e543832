"""What the templates on prediction share: simulated responses, leverages and common questions."""

from collections.abc import Mapping, Sequence

from quizgen.authoring import Draft, Option, Quantity, largest
from quizgen.problem.numbers import Number, decimal_text
from quizgen.topic.data import normal_score
from quizgen.topic.least_squares import fit
from quizgen.topic.stories import Story


def simulated_response(p: Draft, story: Story, signal: Sequence[float], noise: float) -> list[int]:
    """Whole numbers with a whole mean. The signal and the noise are in units of the story's spread."""
    level = story.mean + p.integer(-story.spread // 3, story.spread // 3)
    y = [round(level + story.spread * (value + noise * normal_score(p))) for value in signal]
    for row in range(sum(y) % len(y)):
        y[row] -= 1
    p.require(min(y) in story.possible and max(y) in story.possible, "a response is out of its range")
    return y


def leverages(columns: Mapping[str, Sequence[int]]) -> list[list[Number]]:
    """The hat matrix's diagonal, as each independent column in turn joins the intercept."""
    names = list(columns)
    n = len(columns[names[0]])
    diagonals = [[Number(1, n)] * n]
    for position, name in enumerate(names):
        new = fit(columns, name, names[:position])
        diagonals.append([h + e**2 / (new.rss or 1) for h, e in zip(diagonals[-1], new.residuals, strict=True)])
    return diagonals[1:]


def signed_text(value: Number | int, places: int = 0) -> str:
    """A decimal for a table or a sentence, with a true minus sign."""
    return decimal_text(Number(value), places).replace("-", "−")


def may_be_negative(r2: Quantity) -> Quantity:
    """Add the mistakes of a student who believes that no R² is below zero."""
    r2.mistake("clipped", largest(0, r2), "This kind of $R^2$ can be negative, and is then reported as it is.")
    return r2.mistake("sign-dropped", abs(r2), "Check the sign: this kind of $R^2$ can be negative.")


def model_options(lure: str, mistake: str, feedback: str, otherwise: str = "Neither: they tie") -> list[Option]:
    """Model 1, Model 2 and neither. The mistake leads to the model labelled `lure`."""
    models = [Option(f"Model {label}", mistakes={mistake: feedback} if label == lure else {}) for label in "12"]
    return [*models, Option(otherwise)]


def ask_which_are_true(p: Draft, prompt: str, true: Sequence[Option], false: Sequence[Option]) -> None:
    """Five statements from two pools, of which one or two are true.

    Statements at the same position are never shown together, so put a fact's opposite there.
    """
    right = p.sample(range(len(true)), p.integer(1, 2))
    wrong = p.sample([i for i in range(len(false)) if i not in right], 5 - len(right))
    p.choose_all(prompt, [true[i] for i in right] + [false[i] for i in wrong])


def fact(text: str, reason: str) -> Option:
    return Option(text, reason, right=True)


def fallacy(name: str, text: str, reason: str) -> Option:
    """A false statement that is counted as a named mistake."""
    return Option(text, reason, mistakes={name: reason})
