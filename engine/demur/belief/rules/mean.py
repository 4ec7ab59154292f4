"""The mean of some mass functions."""

from collections.abc import Sequence

import numpy as np

from demur.arrays import blocks
from demur.belief.rules.unions import Raw


def average(sources: Sequence[Raw]) -> Raw:
    """Of two or more. Each block is divided while it is still in the cache."""
    elements = tuple(dict.fromkeys(element for focal, _ in sources for element in focal))
    weights = np.empty_like(sources[0][1], shape=(len(elements), sources[0][1].shape[1]))
    if all(focal == elements and given.strides == weights.strides for focal, given in sources):
        totals, first, second, *others = (each.ravel("K") for each in (weights, *(given for _, given in sources)))
        for run in blocks(weights.size, 2):
            total = np.add(first[run], second[run], out=totals[run])
            for other in others:
                total += other[run]
            total *= 1 / len(sources)
        return elements, weights
    places = {element: place for place, element in enumerate(elements)}
    lines = [[places[element] for element in focal] for focal, _ in sources]
    for rows in blocks(weights.shape[1], len(elements)):
        total = np.zeros((len(elements), rows.stop - rows.start))
        for own, (_, given) in zip(lines, sources, strict=True):
            total[own] += given[:, rows]
        weights[:, rows] = total / len(sources)
    return elements, weights
