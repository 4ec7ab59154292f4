"""Expected losses of acts under a mass function (Denœux, "Decision-making with belief functions: a review")."""

from functools import cache, lru_cache

import numpy as np

from demur.arrays import Bools, Floats
from demur.belief.gauges import probabilities
from demur.belief.masses import Masses
from demur_dsl.frame import Frame


def expected_losses(masses: Masses, losses: Floats, attitude: str = "pignistic", optimism: float = 0.5) -> Floats:
    """Acts × rows, from losses that are acts × classes."""
    if attitude == "pignistic":
        return losses @ probabilities(masses)
    return focal_losses(masses, losses, attitude, optimism) @ masses.weights


def focal_losses(masses: Masses, losses: Floats, attitude: str, optimism: float = 0.5) -> Floats:
    """Acts × focal: an act's loss when all that is known is that the truth is among the classes an element names."""
    named = classes_in(masses.frame, masses.elements)
    optimism = {"pessimistic": 0.0, "optimistic": 1.0}.get(attitude, optimism)
    result, counts = np.empty((len(losses), len(named))), named.sum(axis=1)
    for count in np.unique(counts).tolist():
        members = np.nonzero(named[counts == count])[1].reshape(-1, count)
        cases = np.sort(losses[:, members], axis=2)
        if attitude == "owa":
            result[:, counts == count] = cases @ owa_weights(count, optimism)
        else:
            result[:, counts == count] = optimism * cases[..., 0] + (1 - optimism) * cases[..., -1]
    return result


@lru_cache(maxsize=16)
def classes_in(frame: Frame, elements: tuple[int, ...]) -> Bools:
    """Elements × classes: which classes each element names."""
    named = np.zeros((len(elements), len(frame.classes)), bool)
    for place, element in enumerate(elements):
        named[place, frame.members(element)] = True
    return named


@cache
def owa_weights(count: int, optimism: float) -> Floats:
    """From the best case to the worst: the weights of most entropy with that degree of optimism (O'Hagan)."""
    goodness = np.linspace(1, 0, count)
    if count == 1 or optimism in {0, 1}:
        return np.asarray(np.eye(count)[0 if optimism else -1])
    low, high = -1e5, 1e5
    for _ in range(100):
        slope = (low + high) / 2
        weights = np.exp(slope * goodness - max(slope, 0))
        weights /= weights.sum()
        low, high = (slope, high) if weights @ goodness < optimism else (low, slope)
    return np.asarray(weights)
