"""Habits that no linter checks."""

import ast
import re

import pytest
from support import ROOT

CONDITION = re.compile(r"(not |bool\(|any\(|all\(|(\w+\.)*(is|has)_\w+$|.*\.(starts|ends)with\()")


def times_a_condition(source):
    """The lines that multiply by a condition, or multiply text by what is not plainly a count."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
            left, right = ast.unparse(node.left), ast.unparse(node.right)
            is_text = re.match("f?['\"]", left)
            is_condition = isinstance(node.right, ast.Compare) or CONDITION.match(right)
            if is_condition or (is_text and not isinstance(node.right, ast.Constant) and "len(" not in right):
                yield node.lineno


@pytest.mark.parametrize("code", ["'s' * (n != 1)", "f'{a}' * shown", "[a] * bool(b)", "NOTE * (not a)", "(a,) * is_b"])
def test_the_check_sees_each_form(code):
    assert list(times_a_condition(f"'=' * len(a)\n{code}\nb * c")) == [2]


def test_an_if_chooses_text():
    paths = [path for folder in ("quizgen", "question_bank") for path in (ROOT / folder).rglob("*.py")]
    assert [f"{path}:{line}" for path in paths for line in times_a_condition(path.read_text(encoding="utf-8"))] == []
