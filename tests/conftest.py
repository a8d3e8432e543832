import pytest
from click.testing import CliRunner
from homework import Homework
from support import ISSUED, SEED

import quizgen
from quizgen.cli import main


@pytest.fixture
def run():
    """Run a command; an exception that is not a clean exit fails the test."""

    def invoke(*arguments, input=None):
        return CliRunner().invoke(main, [str(a) for a in arguments], input=input, catch_exceptions=False)

    return invoke


@pytest.fixture
def roster(tmp_path):
    path = tmp_path / "roster.csv"
    path.write_text(
        "Student ID,Name,Email\n007,Ana Ejemplo,ana@example.edu\n008,Zoë Sample,zoe@example.edu\n"
        "009,Sam Placeholder,sam@example.edu\n",
        encoding="utf-8",
    )
    return path


@pytest.fixture
def issued(tmp_path, roster):
    """A set of 24 points for three students."""
    return quizgen.generate(ISSUED, roster=roster, seed=SEED, out=tmp_path / "hw").directory


@pytest.fixture
def hw(tmp_path):
    return Homework(tmp_path)
