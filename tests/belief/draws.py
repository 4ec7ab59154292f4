"""Seeded masses, held both as the engine takes them and as the reference does."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations
from zlib import crc32

import numpy as np

import demur
from tests.reference.venn import EMPTY, Venn, gathered

_OVERLAPS = {
    "none": {"most": 1},
    "any": {},
    "at most 2": {"most": 2},
    "only A&B, B&C": {"apart": ["AC", "AD", "BD", "CD"]},
}


@cache
def model(count, overlap="none"):
    names = "ABCDEFGHIJKL"[:count] if count <= 12 else [f"c{place}" for place in range(count)]
    venn = Venn(names, **_OVERLAPS[overlap])
    venn.overlap = overlap
    return venn


def seeded(*keys):
    return np.random.default_rng(crc32(repr(keys).encode()))


@dataclass
class Batch:
    venn: Venn
    focal: list
    values: np.ndarray

    def engine(self, overlap=None):
        names = ["Θ" if x == self.venn.theta else self.venn.write(x) for x in self.focal]
        return demur.Masses(self.values, names, self.venn.classes, overlap or self.venn.overlap)

    @cached_property
    def rows(self):
        return [gathered(zip(self.focal, row, strict=True)) for row in self.values.tolist()]

    @property
    def exact_rows(self):
        rows = [{x: Fraction(value) for x, value in row.items()} for row in self.rows]
        return [{x: value / sum(row.values()) for x, value in row.items()} for row in rows]


def values(random, rows, count, coarse=False):
    """Coarse masses are tenths, so that zeros and exact ties are everywhere."""
    if coarse:
        return random.multinomial(10, np.ones(count) / count, rows) / 10
    return random.dirichlet(np.full(count, 0.6), rows)


def some_elements(random, venn, count):
    """Never Θ. Where classes overlap the first is A&B, so that the engine sees which model they are on."""
    found = dict.fromkeys([venn.read("A&B")] if venn.overlap != "none" else [])
    for _ in range(20 * count):
        terms = random.choice(len(venn.regions), random.integers(1, min(len(venn.classes), 6) + 1))
        element = EMPTY.union(*(venn.holding(venn.regions[term]) for term in terms))
        if len(found) < count and element != venn.theta:
            found[element] = None
    return list(found)


def draw(random, venn, kind, rows=6, coarse=False):
    focal = {
        "simple": lambda: [*venn.singles, venn.theta],
        "shuffled": lambda: [venn.theta, *venn.singles[:0:-1]],
        "bayesian": lambda: venn.singles,
        "dense": lambda: venn.elements(),
        "dogmatic": lambda: some_elements(random, venn, 3),
        "subnormal": lambda: [*some_elements(random, venn, 2), EMPTY, venn.theta],
        "sparse": lambda: [*some_elements(random, venn, 4), venn.theta],
    }[kind]()
    return Batch(venn, focal, values(random, rows, len(focal), coarse))


def contradictory(random, venn, sources, rows=6, doubt=1e-9):
    """Each source is nearly sure of another class than the one before it."""
    batches = []
    for number in range(sources):
        focal = list(dict.fromkeys([venn.singles[-1 - number % 2], *some_elements(random, venn, 2), venn.theta]))
        rest = values(random, rows, len(focal) - 1) * doubt
        batches.append(Batch(venn, focal, np.c_[1 - rest.sum(axis=1), rest]))
    return batches


def pairwise(random, venn, rows=4, doubt=0.05):
    pairs = combinations(venn.singles, 2)
    return [_opposed(venn, *pair, random.random(rows), np.full(rows, doubt)) for pair in pairs]


def one_versus_rest(random, venn, rows=6, ordered=True, coarse=False):
    """With the same mass on Θ in every source, the classes have one order under every measure."""
    batches = []
    for single in venn.singles:
        pro = random.integers(0, 5, rows) / 4 if coarse else random.random(rows) ** 2
        doubt = np.full(rows, 0.25) if ordered else random.integers(0, 3, rows) / 2 if coarse else random.random(rows)
        batches.append(_opposed(venn, single, venn.theta - single, pro, doubt))
    return batches


def _opposed(venn, first, second, pro, doubt):
    return Batch(venn, [first, second, venn.theta], np.c_[pro * (1 - doubt), (1 - pro) * (1 - doubt), doubt])


def by_row(batches, exact=False):
    return list(zip(*(batch.exact_rows if exact else batch.rows for batch in batches), strict=True))
