"""What may stand before a number: the part it answers, its name, or its formula in symbols."""

import re

_PART = (
    r"(?:(?:part|question|problem|q) ?)?"
    r"(?:(?:\d{1,2}[ .]?)?\([a-z]\)[.:]?|\(?\d{0,2}[a-w](?:\)[.:]?|:|\.(?= ))|\d{1,2}[a-w](?= ?=| (?![-+]?\d+$))"
    r"|\d{1,2}[a-df-w](?= )|\d{1,2}\)(?= )|\[1\](?= ))(?! ?[*/^+]| - ) ?(?=.)"
)
# Before "=" any name will do. Before ":" or "is" it must be one of these, or "Err:502" would be a number.
_NAME_WORDS = """
    the my final answer ans result value it there of for in and so model part number total residual multiple partial
    adj adjusted r square squared squares sum mean standard error degrees freedom rank cases statistic predicted
    n k p q s f t v df mse mst rss sse sst tss rse rmse aic bic cp press
"""
_NAMES = frozenset(_NAME_WORDS.split())
_BARE_NAME = r"(?:adj(?:usted|\.)? )?(?:r\^?2|r\^\(2\)|r[- ]squared|df|mse|rss|sst|rank) (?=\.?\d\S*$)"
_DOUBTS = frozenset(
    {"not", "no", "never", "or", "nor", "either", "but", "except", "than", "above", "below", "between", "unless"}
)
_NUMBER_BESIDE_A_WORD = r"\d(?:[,.:]? |,)[^\W\d]|[^\W\d],? \.?\d|^-?[\d.,]+[^\W\d]"
_INDEX = r"(?<=[^\W\d])(?:\^?(?:\d+(?:,\d+)?|[({][\d., ]+[)}])|,? \d(?:,\d+)?(?![\d.]))"


def without_lead_in(text: str) -> str:
    """Cleaned text without a part label such as "1c)", or a name that has no equals sign after it."""
    if part := re.match(_PART, text):
        text = text[part.end() :]
    if bare := re.match(_BARE_NAME, text):
        return text[bare.end() :]
    while (name := re.match(r"([a-z][^=:]*?)(?: ?:|'s | (?:is|are|equals) )", text)) and _is_name(name[1]):
        text = text[name.end() :].lstrip()
    return text


def is_label(side: str) -> bool:
    """Whether a side that holds a word only names a quantity, and gives no answer of its own."""
    if not re.fullmatch(r"[\w ()\[\]{}^*/+,.'\u0302\u0304-]*[\w)\]}.'*\u0302\u0304]:?", side.replace(": ", " ")):
        return False
    if "n't" in side or not _DOUBTS.isdisjoint(re.findall(r"[a-z]+", side)):
        return False
    return not re.search(_NUMBER_BESIDE_A_WORD, re.sub(_INDEX, "", side))


def _is_name(text: str) -> bool:
    return _NAMES.issuperset(re.findall(r"[^\W\d_]+", text)) and is_label(text)
