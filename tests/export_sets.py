"""Sets that the tests of the Moodle and page exports share."""

import re
from functools import cache

from support import ROOT, SEED, write_csv

import quizgen
from quizgen.authoring.bank import Bank
from quizgen.problem.model import Equation, Table, Text
from quizgen.record.record import Record
from quizgen.record.spec import ProblemSpec, SetSpec

SOURCES = [*Bank().ids, "own-data"]
OWN_DATA = ProblemSpec(
    data=str(ROOT / "examples/flats.csv"), formulas=("rent ~ area", "rent ~ area + heating"), rows=25
)
AWKWARD = "<b>x</b> & {1:SA:=y} {#1} ]]> a/b sqrt(n) :( ~ = *z* $5 é"


@cache
def whole_bank(base):
    """Three variants of a problem from each of SOURCES."""
    spec = SetSpec((*map(ProblemSpec, SOURCES[:-1]), OWN_DATA))
    return generated(spec, base / "whole-bank", students=3)


def generated(spec, folder, students=1):
    return Record(quizgen.generate(spec, students=students, seed=SEED, out=folder / "set", formats=["md"]).directory)


def awkward_set(folder):
    """AWKWARD stands wherever an instructor's own text can."""
    rows = [(i * i % 17 + i, i, AWKWARD if i % 2 else "plain") for i in range(12)]
    data = write_csv(folder / "data.csv", [("y", "x", "group"), *rows])
    problem = ProblemSpec(data=str(data), formulas=("y ~ x", "y ~ x + group"), title=AWKWARD, about=AWKWARD, rows=12)
    return generated(SetSpec((problem,), title=f"/{AWKWARD}\x0b\uffff", instructions=AWKWARD), folder)


def formulas(blocks):
    """All the TeX in some blocks, without its spaces."""
    found = []
    for block in blocks:
        if isinstance(block, Equation):
            found += block.pieces
        elif isinstance(block, Text) and "```" not in block.markdown:
            found += re.findall(r"(?<!\\)\$([^$]+)\$", block.markdown)
        elif isinstance(block, Table) and not block.literal:
            found += [tex for row in (block.header, *block.rows) for c in row for tex in re.findall(r"\$(.+?)\$", c)]
    return ["".join(tex.split()) for tex in found]
