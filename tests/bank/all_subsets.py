"""Read an all-subsets table from a sheet, and score its rows with plain formulas."""

import re
from dataclasses import dataclass
from math import log

from printed import adjusted


def predictors(text):
    return frozenset(map(int, re.findall(r"x_(\d)", text)))


@dataclass
class AllSubsets:
    n: float
    rss: dict

    @classmethod
    def of(cls, sheet):
        return cls(sheet.number("n = #"), {predictors(row["Predictors"]): int(row["RSS"]) for row in sheet.tables[0]})

    @property
    def full(self):
        return max(self.rss, key=len)

    def adj(self, subset):
        return adjusted(self.rss[subset], self.rss[frozenset()], self.n, len(subset) + 1)

    def aic(self, subset):
        return self.n * log(self.rss[subset] / self.n) + 2 * (len(subset) + 1)

    def bic(self, subset):
        return self.aic(subset) + (log(self.n) - 2) * (len(subset) + 1)

    def best_of_size(self, size, containing=frozenset()):
        return min((s for s in self.rss if len(s) == size and s >= containing), key=self.rss.get)

    def search(self, model, changes):
        """The models on a path by AIC, which may add or remove each of the `changes`."""
        steps = [model ^ {j} for j in changes]
        best = min([model, *steps], key=self.aic)
        return [model] if best == model else [model, *self.search(best, changes - (best ^ model))]
