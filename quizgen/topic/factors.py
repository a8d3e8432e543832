"""Cases counted by the levels of a story's factors."""

from dataclasses import dataclass

from quizgen.authoring import Draft
from quizgen.topic.stories import Factor, Story


@dataclass(frozen=True)
class Groups:
    factor: Factor
    other: Factor
    counts: list[list[int]]  # a row for each level of `factor`, and a column for each of `other`
    is_crossed: bool = False

    @property
    def n(self) -> int:
        return sum(map(sum, self.counts))

    @property
    def occupied(self) -> int:
        """How many cells hold cases."""
        return sum(count > 0 for row in self.counts for count in row)

    def show(self, p: Draft) -> None:
        corner = self.factor.name.capitalize()
        rows = [(level, *row) for level, row in zip(self.factor.levels, self.counts, strict=True)]
        header = [f"{corner} (rows) by {self.other.name}" if self.is_crossed else corner, *self.other.levels]
        p.table(header, rows, align="l" + "r" * self.other.size)


class NestedGroups(Groups):
    """Each level of `other` lies in a single level of `factor`."""

    def show(self, p: Draft) -> None:
        rows = [
            (inner, outer, count)
            for outer, row in zip(self.factor.levels, self.counts, strict=True)
            for inner, count in zip(self.other.levels, row, strict=True)
            if count
        ]
        p.table([self.other.name.capitalize(), self.factor.name.capitalize(), "Cases"], rows, align="llr")


def one_way_groups(p: Draft, story: Story) -> Groups:
    factor = story.factor.cut_to(p.integer(3, 5))
    return Groups(factor, Factor("", ("Cases",)), [[p.integer(4, 9)] for _ in factor.levels])


def crossed_groups(p: Draft, story: Story, *, has_gaps: bool = False) -> Groups:
    """The first cell is never empty. The last of the first column often is, if there are gaps."""
    rows, across = p.pick(((3, 2), (4, 2), (3, 3), (4, 3)))
    counts = [p.picks(range(2, 7), across) for _ in range(rows)]
    # With fewer gaps than columns, the occupied cells still link every level to every other.
    for _ in range(p.integer(1, across - 1) if has_gaps else 0):
        row, column = (-1, 0) if p.chance(40) else (p.integer(0, rows - 1), p.integer(1, across - 1))
        counts[row][column] = 0
    return Groups(story.factor.cut_to(rows), story.second_factor.cut_to(across), counts, is_crossed=True)


def nested_groups(p: Draft, story: Story) -> Groups:
    outer = Factor(story.nesting[0], ("north", "south", "east")[: p.integer(2, 3)])
    places = [place for place in outer.levels for _ in range(p.integer(2, 3))]
    inner = Factor(story.nesting[1], tuple(f"{story.nesting[1]}{i}" for i in range(1, len(places) + 1)))
    counts = [[p.integer(3, 7) if place == level else 0 for place in places] for level in outer.levels]
    return NestedGroups(outer, inner, counts)
