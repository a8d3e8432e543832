"""What a student may still answer in a problem, and how much they may be told."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from quizgen.grading.scheme import ProblemMarker, Scheme
from quizgen.marking.marks import Mark, MarkedSheet
from quizgen.problem.model import Part, Problem
from quizgen.sets.schedule import Schedule, has_passed
from quizgen.sets.server_store import Attempt, Attempts
from quizgen.sets.spec import ServerOptions
from quizgen.words import listed

_EARNS_POINTS = ("correct", "carried")


@dataclass(frozen=True)
class Rules:
    options: ServerOptions
    schedule: Schedule
    scheme: Scheme


class Reply(NamedTuple):
    outcome: Literal["saved", "unreadable", "confirm", "refused"]
    notice: str = ""
    attempt: Attempt | None = None  # to be stored


class PartView(NamedTuple):
    """All that the student may know of how a part stands."""

    label: str
    typed: str
    read_as: str
    used: int
    left: int  # tries; 0 once the part is final
    is_from_file: bool
    verdict: str  # empty while it is withheld
    explanation: str  # Markdown
    is_remarked: bool  # they were told that it was right, and the marking has changed since
    scored: Mark | None  # for its points and the instructor's note


class Standing:
    """One student's work on one problem, at one moment."""

    def __init__(
        self,
        rules: Rules,
        marked: MarkedSheet,
        number: int,
        problem: Problem,
        attempts: Attempts,
        has_seen_solution: bool,
        now: datetime,
    ) -> None:
        self.rules, self.marked, self.number, self.problem, self.now = rules, marked, number, problem, now
        self.student = student = marked.student
        self.parts = {f"{number}{part.letter}": part for part in problem.parts}
        self.attempts = {label: attempts.get(label, []) for label in self.parts}
        self.marks = {mark.part: mark for mark in marked.marks if mark.part in self.parts}
        self.answers = {label: mark.typed for label, mark in self.marks.items() if mark.typed}

        options = rules.options
        self.is_closed = has_passed(rules.schedule.closes_for(student.id), now)
        self.is_closed_for_all = has_passed(rules.schedule.last, now)
        self.shows_verdicts = options.feedback != "after-closing" or self.is_closed_for_all
        # Seeing the solution ends the problem for good, so that a later extension cannot reopen it.
        self.left = dict.fromkeys(self.parts, 0) if has_seen_solution else self._tries_left()
        self.is_finished = not any(self.left.values())
        self.may_see_solution = {
            "after-closing": self.is_closed_for_all,
            "after-own-closing": self.is_closed,
            "when-finished": self.is_closed or self.is_finished,
            "never": False,
        }[options.solutions]
        self.shows_solution = has_seen_solution and self.may_see_solution
        # Part of the points for several choices would say how many of them are right.
        self.shows_points = self.is_closed_for_all or self.shows_solution

    def _marks(self, answers: dict[str, str]) -> dict[str, Mark]:
        marker = ProblemMarker(self.rules.scheme, self.student, self.number, self.problem)
        return {label: marker.mark(part, answers.get(label, "")) for label, part in self.parts.items()}

    def _tries_left(self) -> dict[str, int]:
        """An answer makes every part before it final, so that none can be fitted to it or deduced from its feedback.

        Freeing the parts that it does not rest on would show which those are, and that can depend on the key.
        """
        left, is_passed = {}, False
        for label, part in reversed(self.parts.items()):
            made = self.attempts[label]
            allowed = self.rules.options.choice_attempts if part.options else self.rules.options.attempts
            is_right = self._was_told_right(label) or (
                self.shows_verdicts and self._was_sent(label) and self.marks[label].judgement.verdict in _EARNS_POINTS
            )
            left[label] = 0 if is_passed or is_right else max(0, allowed - len(made))
            is_passed = is_passed or bool(made)
        return left

    def _was_sent(self, label: str) -> bool:
        """Whether the answer that counts was sent here, and did not come in a file."""
        return any(attempt.typed == self.marks[label].typed for attempt in self.attempts[label][-1:])

    def _was_told_right(self, label: str) -> bool:
        return any(attempt.told in _EARNS_POINTS for attempt in self.attempts[label])

    def consider(self, label: str, typed: str, number: int, may_skip: bool) -> Reply:
        """`number` is the try that the student's page takes this to be, which tells a repeat from a new answer."""
        made = self.attempts[label]
        if any((attempt.number, attempt.typed) == (number, typed) for attempt in made):
            return Reply("saved", "You have already sent this answer.")
        if self.is_closed:
            return Reply("refused", "Not saved: the closing time has passed.")
        if not self.left[label]:
            return Reply("refused", "Not saved: this part is final.")
        judgement = self._marks(self.answers | {label: typed})[label].judgement
        if judgement.doubt or judgement.verdict in ("blank", "unreadable"):  # right or not, or it would be a free try
            reason = judgement.doubt or judgement.feedback or "Give an answer."
            return Reply("unreadable", f"Not saved, and no try is used. {reason}")
        standing = self.marks[label].judgement
        if made and (judgement.read_as, judgement.value) == (standing.read_as, standing.value):
            return Reply("saved", "This is the answer you have already given, so no try is used.")
        if number != len(made) + 1:
            return Reply("refused", "Not saved: this page was behind your last answer. Look at it, and send again.")
        if not may_skip and (given_up := self._unsettled_before(label)):
            return Reply("confirm", f"Not saved yet. If you go on, you cannot come back to {listed(given_up)}.")
        told = judgement.verdict if self.shows_verdicts else ""
        return Reply("saved", attempt=Attempt(number, typed, self.now.isoformat(), told))

    def _unsettled_before(self, label: str) -> list[str]:
        labels = list(self.parts)
        before = labels[: labels.index(label)]
        return [other for other in before if self.left[other] and (self.shows_verdicts or other not in self.answers)]

    def view(self, label: str) -> PartView:
        mark = self.marks[label]
        judgement = mark.judgement
        # A verdict on an answer from a file would be a free try.
        shows_verdict = self.shows_points or (self.shows_verdicts and self._was_sent(label))
        return PartView(
            label=label,
            typed=mark.typed,
            read_as=judgement.read_as,
            used=len(self.attempts[label]),
            left=0 if self.is_closed else self.left[label],
            is_from_file=bool(mark.typed) and not self._was_sent(label),
            verdict=mark.result if self.shows_points else judgement.verdict if shows_verdict else "",
            explanation=self._explanation(self.parts[label], mark) if shows_verdict else "",
            is_remarked=shows_verdict and self._was_told_right(label) and judgement.verdict not in _EARNS_POINTS,
            scored=mark if self.shows_points else None,
        )

    def _explanation(self, part: Part, mark: Mark) -> str:
        judgement = mark.judgement
        if judgement.verdict == "unreadable":
            return ""  # the reason can quote typed text, which is not Markdown
        if self.shows_points and mark.by_hand and mark.points == mark.out_of:
            return ""
        if self.shows_solution:
            return judgement.explanation
        if judgement.verdict != "incorrect":
            return judgement.feedback
        if part.options:
            return ""  # the reason against one option often names the right one
        # "Subtract it from 1" is as good as the key, and one part's mistake is often the next part's too.
        is_harmless = self.is_finished or self.is_closed_for_all
        return judgement.feedback if is_harmless or self.rules.options.feedback == "mistakes" else ""
