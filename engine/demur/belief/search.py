"""The planner for `argmax`: it picks the cheapest exact algorithm from the structure of the evidence."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal

import numpy as np

from demur.arrays import TIE, Floats, blocks
from demur.belief.candidates import candidates, neighbours
from demur.belief.choice import Choice, first_best
from demur.belief.masses import Masses
from demur.belief.measures import dsmp_masses, reread
from demur.belief.ranking import best_by_rank, can_rank
from demur_dsl.frame import Frame

_SHORT_LIST = 40
"""Up to this many candidates, one small matrix product is quicker than a sort."""


@dataclass(frozen=True)
class Search:
    """For the element X of `frame`, of cardinality `low` to `high`, with the highest λ(X) · measure(X) / |X|^r."""

    frame: Frame
    measure: str
    low: int = 1
    high: int = 1
    r: float = 0.0
    weights: tuple[tuple[int, float], ...] = ()
    epsilon: float = 0.001

    def read(self, masses: Masses) -> tuple[Masses, str]:
        """The masses on the model where candidates are scored, and a measure that is linear in them."""
        masses = masses if self.frame.exclusive else masses.on(self.frame)
        return (dsmp_masses(masses, self.epsilon), "betP") if self.measure == "dsmp" else (masses, self.measure)


def algorithm(masses: Masses, search: Search) -> Literal["list", "sort"]:
    """For masses that the search has `read`."""
    frame = search.frame
    if frame.exclusive and search.high == 1:
        return "list"
    if frame.size <= 7 and len(candidates(frame, search.low, search.high)) <= _SHORT_LIST:
        return "list"
    measure = "betP" if search.measure == "dsmp" else search.measure
    return "sort" if masses.frame.regions == frame.regions and can_rank(masses, measure) else "list"


def best_element(masses: Masses, search: Search) -> Choice:
    masses, measure = search.read(masses)
    if algorithm(masses, search) == "list":
        return _best_listed(masses, measure, search, candidates(search.frame, search.low, search.high))
    if search.weights:
        return _best_weighted(masses, measure, search)
    return best_by_rank(masses, measure, search.low, search.high, search.r)


def _best_listed(masses: Masses, measure: str, search: Search, listed: tuple[int, ...]) -> Choice:
    choice = Choice.blank(len(masses), listed)
    elements, factors = reread(listed, search.frame, masses.frame), _factors(search, listed)
    for rows in blocks(len(masses), len(listed)):
        scores = masses.take(rows).measure(measure, elements)
        scores = scores if factors is None else scores * factors
        choice.codes[rows], choice.score[rows], choice.tied[rows] = first_best(scores)
    return choice


@lru_cache(maxsize=64)
def _factors(search: Search, listed: tuple[int, ...]) -> Floats | None:
    weights = dict(search.weights)
    factors = np.array([[weights.get(element, 1.0) / element.bit_count() ** search.r] for element in listed])
    return None if (factors == 1).all() else factors


def _best_weighted(masses: Masses, measure: str, search: Search) -> Choice:
    """Weighted elements are scored apart from the sort.

    Where the sort picks one of them, the best other element of that cardinality is one swap away from a weighted
    one, so those neighbours are scored apart too.
    """
    frame, window = search.frame, range(search.low, search.high + 1)
    weighted = {element for element, _ in search.weights if element.bit_count() in window}
    apart = {*weighted, *(near for element in weighted for near in neighbours(frame, element))}
    apart.update(single for single in frame.singles if single.bit_count() in window)
    contenders = [_best_listed(masses, measure, search, tuple(sorted(apart, key=frame.precedence)))] if apart else []
    sizes = {element.bit_count() for element in weighted}
    starts = sorted({search.low, search.high + 1, *sizes, *(size + 1 for size in sizes)})
    level = np.zeros(len(masses), bool)
    for low, end in pairwise(starts):
        choice = best_by_rank(masses, measure, low, end - 1, search.r, prefer_classes=False)
        if low in sizes:
            level |= choice.tied
            choice.tied[:] = False
        choice.score[np.array([element in weighted for element in choice.table], bool)[choice.codes]] = -np.inf
        contenders.append(choice)
    table = sorted({element for choice in contenders for element in choice.table}, key=frame.precedence)
    places = {element: place for place, element in enumerate(table)}
    codes = np.array([np.array([places[each] for each in choice.table], int)[choice.codes] for choice in contenders])
    scores = np.array([choice.score for choice in contenders])
    near = scores >= scores.max(axis=0) - TIE
    winner = np.where(near, codes, len(table)).min(axis=0)
    tied = (near & ((codes != winner) | np.array([choice.tied for choice in contenders]))).any(axis=0)
    best = scores.max(axis=0)
    # The sort knows no weights, so a rival that it saw may be none: look again, at the winner's neighbours.
    for code in np.unique(winner[level]).tolist():
        rows = np.flatnonzero(level & (winner == code))
        if rivals := tuple(set(neighbours(frame, table[code])) - {table[code]}):
            tied[rows] |= _best_listed(masses.take(rows), measure, search, rivals).score >= best[rows] - TIE
    return Choice(winner, table, best, tied)
