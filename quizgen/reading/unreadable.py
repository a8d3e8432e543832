"""The refusal to read an answer."""

from quizgen.problem.numbers import Number

TWO_ANSWERS = "It gives more than one number. Give just one."
NOT_A_NUMBER = "Write one number, such as 0.625 or 5/8, without other words or signs."


class Unreadable(Exception):
    """The answer has no single reading. The message is for the student, and never quotes what they typed."""


class Doubtful(Unreadable):
    """It has a value, but may have been meant otherwise. It can earn points, and goes to review if it does not."""

    def __init__(self, reason: str, value: Number | None) -> None:
        super().__init__(reason)
        self.value = value
