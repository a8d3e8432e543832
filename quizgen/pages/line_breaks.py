"""Where a line of maths may break. Browsers never break inside a formula, and always may beside one."""

import re

_MOST_KEPT_WHOLE = 20  # characters, counting spaces but not markup
_MARKUP = re.compile(r"\\frac\{[^{}]*\}|\\[a-z]+|[{}_^]")
_INFIX_FRACTION = re.compile(r"\\(?:over|atop|choose)(?![a-z])")
_LONG_SUM = re.compile(r"\((?:[^()+]+\+){3}[^()]+\)")  # four terms or more, in brackets
_TOKEN = re.compile(
    r"""(?P<opening>\{|\\left(?![a-z])|\\begin) | (?P<closing>\}|\\right(?![a-z])|\\end)
    | (?P<operator>\ (?=(?:[-+=]|\\approx|\\times)\ )) | (?P<comma>,\ ) | \\. | [()]""",
    re.VERBOSE,
)


def terms(tex: str) -> list[str]:
    """A long formula, split before its outermost operators, within its long sums and after the commas of its lists."""
    if len(_MARKUP.sub("", tex)) <= _MOST_KEPT_WHOLE or _INFIX_FRACTION.search(tex):
        return [tex]
    found, start, groups, brackets, lead = [], 0, 0, 0, ""
    in_long_sums = {place for long_sum in _LONG_SUM.finditer(tex) for place in range(*long_sum.span())}
    for token in _TOKEN.finditer(tex):
        groups += bool(token["opening"]) - bool(token["closing"])
        brackets += (token[0] == "(") - (token[0] == ")")
        is_open = not brackets or token.start() in in_long_sums
        if not groups and (token["comma"] or (token["operator"] and is_open)):
            # The empty groups keep the space that an operator or a comma has within a formula.
            found.append(lead + tex[start : token.end()] + ("{}" if token["comma"] else ""))
            start, lead = token.end(), "{}" if token["operator"] else ""
    return [*found, lead + tex[start:]]
