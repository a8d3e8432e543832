"""Categorical predictors for each story."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Factor:
    name: str
    levels: tuple[str, ...]

    @property
    def size(self) -> int:
        return len(self.levels)

    def cut_to(self, size: int) -> "Factor":
        return Factor(self.name, self.levels[:size])


@dataclass(frozen=True)
class Factors:
    first: Factor  # five levels, in no natural order
    second: Factor  # four levels, any of which can go with any of the first's
    outer: str
    inner: str  # each one lies in a single `outer`


def _factors(first: str, second: str, outer: str, inner: str) -> Factors:
    one, other = (
        Factor(name, tuple(levels.split(", "))) for name, levels in (text.split(": ") for text in (first, second))
    )
    return Factors(one, other, outer, inner)


PLACES = ("north", "south", "east")  # the levels of an outer factor

# By what the story's cases are.
FACTORS = {
    "patients": _factors(
        "treatment: diuretic, beta blocker, ACE inhibitor, calcium blocker, placebo",
        "diet: mixed, vegetarian, vegan, pescatarian",
        "surgery",
        "doctor",
    ),
    "wheat plots": _factors(
        "previous crop: barley, beans, maize, oats, potatoes", "soil: clay, loam, sand, chalk", "farm", "field"
    ),
    "houses": _factors(
        "style: terraced, detached, semi-detached, cottage, town house",
        "heating: gas, electric, oil, wood",
        "district",
        "street",
    ),
    "students": _factors(
        "degree: biology, economics, geography, psychology, sociology",
        "housing: hall, shared flat, family home, lodgings",
        "campus",
        "tutorial group",
    ),
    "trading days": _factors(
        "promotion: coupon, poster, free sample, loyalty stamp, radio advert",
        "daily special: lemonade, iced tea, smoothie, milkshake",
        "branch",
        "manager",
    ),
    "used cars": _factors(
        "body type: hatchback, saloon, estate, coupé, convertible",
        "colour: black, silver, blue, red",
        "branch",
        "salesperson",
    ),
    "delivery rounds": _factors(
        "area: centre, suburbs, villages, docks, business park",
        "fuel: diesel, electric, petrol, hybrid",
        "depot",
        "van",
    ),
    "saplings": _factors(
        "species: oak, birch, rowan, alder, beech", "compost: bark, coir, loam, leaf mould", "site", "greenhouse"
    ),
    "runners": _factors(
        "training method: intervals, hills, tempo runs, long runs, circuits",
        "shoe type: cushioned, racing, minimal, stability",
        "branch",
        "coach",
    ),
    "households": _factors(
        "dwelling: flat, terraced, detached, bungalow, maisonette",
        "tariff: fixed, variable, off-peak, prepaid",
        "district",
        "street",
    ),
}
