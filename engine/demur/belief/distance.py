"""The distance of Jousselme, Grenier and Bossé: d² = ½ (m₁ − m₂)ᵀ J (m₁ − m₂), with J(X, Y) = |X ∩ Y| / |X ∪ Y|."""

import numpy as np

from demur.arrays import Floats, blocks
from demur.belief.choice import Choice
from demur.belief.masses import Masses, spread
from demur.belief.measures import is_simple, matrix, simple_parts
from demur.belief.rules import common_frame
from demur.belief.search import Search, best_element
from demur.faults import Faults
from demur_dsl.frame import Frame


def distance(first: Masses, second: Masses) -> Floats:
    """One value a row. Mass on ∅ is renormalised away, and a row that has nothing else, or is invalid, gives NaN."""
    frame = common_frame([first, second])
    first, second = first.on(frame), second.on(frame)
    elements = tuple(dict.fromkeys(first.elements + second.elements))
    jaccard, squares = matrix(frame, "jaccard", elements, elements), np.empty(len(first))
    for rows in blocks(len(first), 2 * len(elements)):
        gap = np.subtract(*(spread(each.elements, each.weights[:, rows], elements) for each in (first, second)))
        squares[rows] = np.einsum("ij,ij->j", gap, jaccard @ gap)
    if faults := Faults.first(first.status.undecidable, second.status.undecidable):
        squares[faults.codes > 0] = np.nan
    return np.sqrt(np.maximum(squares, 0) / 2)


def nearest(masses: Masses, frame: Frame) -> Choice:
    """The element X whose certainty is closest. As d² = ½ (mᵀJm + 1) − Σ m(Y) J(X, Y), that is an argmax."""
    search = Search(frame, "jaccard", 1, frame.size)
    masses, _ = search.read(masses)
    choice = best_element(masses, search)
    for rows in blocks(len(masses), len(masses.elements)):
        squares = (_norm(masses.take(rows)) + 1) / 2 - choice.score[rows]
        choice.score[rows] = np.sqrt(np.maximum(squares, 0))
    return choice


def _norm(masses: Masses) -> Floats:
    if is_simple(masses.frame, masses.elements):
        singles, theta = simple_parts(masses)
        return np.asarray((singles**2).sum(axis=0) + theta * (theta + 2 * (1 - theta) / masses.frame.size))
    return np.asarray(np.einsum("ij,ij->j", masses.weights, masses.measure("jaccard", masses.elements)))
