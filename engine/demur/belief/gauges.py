"""What masses say of the single classes, and how doubtful a row is."""

from functools import lru_cache

import numpy as np

from demur.arrays import TIE, Bools, Floats, blocks
from demur.belief.masses import Masses
from demur.belief.measures import dsmp_masses, is_simple
from demur_dsl.frame import Frame


def class_values(masses: Masses, measure: str, epsilon: float = 0.001) -> Floats:
    """Classes × rows, as if there were no mass on ∅."""
    if measure == "dsmp":
        masses, measure = dsmp_masses(masses, epsilon), "betP"
    return masses.measure(measure, masses.frame.singles)


def with_conflict(masses: Masses, measure: str, values: Floats) -> Floats:
    """bel, pl and mass leave out the mass on ∅; betP and DSmP renormalise."""
    log_kept = masses.status.log_kept
    return values if log_kept is None or measure in {"betP", "dsmp"} else values * np.exp(log_kept)


def probabilities(masses: Masses) -> Floats:
    """The classes' betP. Classes that overlap have more than 1 between them, and are scaled to sum to 1."""
    values = class_values(masses, "betP")
    return values if masses.frame.exclusive else values / values.sum(axis=0)


def ignorance(masses: Masses) -> Floats:
    values: Floats = masses.measure("mass", (masses.frame.theta,))[0]
    return values


def gauge(masses: Masses, name: str, epsilon: float = 0.001) -> Floats:
    """One value a row. `conflict` is given as its weight, −log(1 − K), which tells apart values of K near 1."""
    if name == "conflict":
        return 0 - masses.status.agreement(len(masses))
    values = np.empty(len(masses))
    for rows in blocks(len(masses), len(masses.classes), least=256):
        values[rows] = _gauge(masses.take(rows), name, epsilon)
    return values


def _gauge(masses: Masses, name: str, epsilon: float) -> Floats:
    match name:
        case "ignorance":
            return with_conflict(masses, "mass", ignorance(masses))
        case "entropy":
            shares = probabilities(masses)
            return np.asarray(0 - (shares * np.log2(np.maximum(shares, 1e-300))).sum(axis=0))
        case "margin":
            first, *others = class_values(masses, "betP")
            second = np.zeros(len(masses))
            for values in others:
                first, second = np.maximum(first, values), np.maximum(second, np.minimum(first, values))
            return np.asarray(np.subtract(first, second))
    return with_conflict(masses, name, class_values(masses, name, epsilon).max(axis=0))


def rival_beliefs(masses: Masses) -> Floats:
    """Classes × rows: the belief in the union of the other classes."""
    if masses.frame.exclusive:
        return 1 - class_values(masses, "pl")
    return masses.measure("bel", _rivals(masses.frame))


@lru_cache(maxsize=16)
def _rivals(frame: Frame) -> tuple[int, ...]:
    return tuple(frame.element(tuple((other,) for other in frame.classes if other != name)) for name in frame.classes)


def ambiguous(masses: Masses) -> Bools:
    """The belief rule: no most believed class is believed as much as its rivals together, or nothing is known."""
    result = np.empty(len(masses), bool)
    simple = type(masses) is Masses and is_simple(masses.frame, masses.elements)
    for rows in blocks(len(masses), len(masses.classes), least=256):
        block = masses.take(rows)
        beliefs = class_values(block, "bel")
        top = beliefs.max(axis=0)
        if simple:  # The rivals have all the belief that the best class has not.
            np.less(2 * top + TIE, beliefs.sum(axis=0), out=result[rows])
        else:
            np.all(beliefs < np.maximum(rival_beliefs(block), top) - TIE, axis=0, out=result[rows])
        if top.min() <= TIE:
            result[rows] |= ignorance(block) >= 1 - TIE
    return result
