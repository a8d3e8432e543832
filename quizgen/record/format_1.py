"""Read a record of format 1, in which a part has no type and only its `kind` tells a choice from a number."""

from collections.abc import Mapping

from msgspec import Raw, json

_Fields = list[dict[str, Raw]]  # what does not change is passed on as it was written


def upgraded_problems(stored: Raw) -> bytes:
    """One student's problems, as format 2 stores them."""
    problems = json.decode(stored, type=_Fields)
    for problem in problems:
        parts = json.decode(problem["parts"], type=_Fields)
        problem["parts"] = Raw(json.encode([_typed(part) for part in parts]))
    return json.encode(problems)


def _typed(part: dict[str, Raw]) -> Mapping[str, object]:
    if "type" in part:  # another command has rewritten the record since it was opened
        return part
    kind = json.decode(part.pop("kind"))
    if kind in ("choice", "multi"):
        return {"type": "choice", "several": kind == "multi", **part}
    return {"type": "number", "kind": kind, **part}
