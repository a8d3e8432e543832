"""Read an all-subsets table from a sheet, and score its rows with plain formulas."""

import re
from dataclasses import dataclass
from math import log


def predictors(text):
    return tuple(map(int, re.findall(r"x_(\d)", text)))


@dataclass
class AllSubsets:
    n: float
    rss: dict
    criterion: str  # the one whose formula the sheet states

    @classmethod
    def of(cls, sheet):
        rss = {frozenset(predictors(row["Predictors"])): int(row["RSS"]) for row in sheet.tables[0]}
        stated = re.search(r"(C_p|AIC|BIC|adj)}* = ", sheet.text)[1]
        return cls(sheet.number("n = #"), rss, stated)

    @property
    def full(self):
        return max(self.rss, key=len)

    def value(self, subset, criterion):
        n, rss, rank = self.n, self.rss[subset], len(subset) + 1
        return {
            "adj": 1 - (rss / self.rss[frozenset()]) * (n - 1) / (n - rank),
            "C_p": rss / self.rss[self.full] * (n - len(self.full) - 1) - n + 2 * rank,
            "AIC": n * log(rss / n) + 2 * rank,
            "BIC": n * log(rss / n) + rank * log(n),
        }[criterion]

    def cost(self, subset, criterion=None):
        criterion = criterion or self.criterion
        return self.value(subset, criterion) * (-1 if criterion == "adj" else 1)

    def best(self, criterion=None):
        return min(self.rss, key=lambda subset: self.cost(subset, criterion))

    def best_of_size(self, size, containing=frozenset()):
        return min((s for s in self.rss if len(s) == size and s >= containing), key=self.rss.get)
