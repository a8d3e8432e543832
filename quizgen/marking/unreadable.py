"""The refusal to read an answer."""

TWO_ANSWERS = "It gives more than one number. Give just one."
NOT_A_NUMBER = "Write one number, such as 0.625 or 5/8, without other words or signs."


class Unreadable(Exception):
    """The answer has no single reading. The message is for the student, and never quotes what they typed."""
