"""Habits that no linter checks."""

import ast
import re

import pytest
from support import ROOT

CONDITION = re.compile(r"not |bool\(|any\(|all\(|(\w+\.)*(is|has)_\w+$|.*\.(starts|ends)with\(")


def times_a_condition(source):
    """The lines that multiply text by a condition."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
            is_text = re.match("f?['\"]", ast.unparse(node.left))
            if is_text and (isinstance(node.right, ast.Compare) or CONDITION.match(ast.unparse(node.right))):
                yield node.lineno


@pytest.mark.parametrize(
    ("source", "found"), [('"s" * (n > 1)', [1]), ('f"{x}" * self.is_late', [1]), ('"-" * width', [])]
)
def test_the_habit_is_recognised(source, found):
    assert list(times_a_condition(source)) == found


def test_an_if_chooses_text():
    paths = [path for folder in ("quizgen", "question_bank") for path in (ROOT / folder).rglob("*.py")]
    assert [f"{path}:{line}" for path in paths for line in times_a_condition(path.read_text(encoding="utf-8"))] == []
