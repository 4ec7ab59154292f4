"""The Venn diagram of a model, and every element of it."""

from functools import cache
from itertools import combinations

EMPTY = frozenset()


def subsets(items, most=None):
    items = list(items)
    return [frozenset(chosen) for size in range(1, (most or len(items)) + 1) for chosen in combinations(items, size)]


class Venn:
    """`most` classes can occur together, except the groups in `apart`."""

    def __init__(self, classes, most=None, apart=()):
        self.classes = tuple(classes)
        allowed = [each for each in subsets(classes, most) if not any(set(group) <= each for group in apart)]
        # ABC, AB, AC, A, BC, B, C: the order that settles ties.
        self.regions = sorted(allowed, key=lambda region: [name not in region for name in self.classes])
        self.theta = frozenset(self.regions)
        for name in ("terms", "named", "unions", "elements", "read"):
            setattr(self, name, cache(getattr(self, name)))
        self.singles = [self.holding([name]) for name in self.classes]

    def holding(self, names):
        """The intersection of some classes."""
        return frozenset(region for region in self.regions if region >= set(names))

    def union(self, names):
        return frozenset(region for region in self.regions if region & set(names))

    def read(self, text):
        if text in {"Θ", "∅", "empty"}:
            return self.theta if text == "Θ" else EMPTY
        return EMPTY.union(*(self.holding(term.strip("()").split("&")) for term in text.split("|")))

    def terms(self, element):
        least = [region for region in element if not any(region - {name} in element for name in region)]
        return sorted([name for name in self.classes if name in region] for region in least)

    def write(self, element):
        return "|".join("&".join(term) for term in self.terms(element)) or "∅"

    def named(self, element):
        """The classes that appear when the element is written out."""
        return sorted({name for term in self.terms(element) for name in term}, key=self.classes.index)

    def mass(self, written):
        """A mass function from one whose elements are text."""
        return gathered((self.read(text), value) for text, value in written.items())

    def reread(self, mass, made_on):
        return gathered((self.read(made_on.write(element)), value) for element, value in mass.items())

    def unions(self, most=None):
        return [self.union(names) for names in subsets(self.classes, most)]

    def elements(self, most=None):
        """Every non-empty union of intersections, of cardinality up to `most`."""
        found = {EMPTY}
        for term in map(self.holding, self.regions):
            found |= {element | term for element in found if len(element | term) <= (most or len(self.theta))}
        return sorted(found - {EMPTY}, key=self.precedence)

    def precedence(self, element):
        """Among tied elements the least wins."""
        single = self.singles.index(element) if element in self.singles else len(self.classes)
        return len(element), single, [place for place, region in enumerate(self.regions) if region in element]


def gathered(shares):
    mass = {}
    for element, value in shares:
        if value:
            mass[element] = mass.get(element, 0) + value
    return mass
