"""From overlapping windows to one box for each object."""

import numpy as np

from demur.arrays import Floats, Ints
from demur.jit import kernel

_INSIDE = 0.5
"""Of two boxes that share this much of the smaller one, the weaker goes."""


@kernel
def overlap(first: Floats, second: Floats, of_smaller: bool) -> float:
    """The area that two boxes share, over that of their union or of the smaller one."""
    across = min(first[2], second[2]) - max(first[0], second[0])
    down = min(first[3], second[3]) - max(first[1], second[1])
    if across <= 0 or down <= 0:
        return 0.0
    one, other = (first[2] - first[0]) * (first[3] - first[1]), (second[2] - second[0]) * (second[3] - second[1])
    return float(across * down / (min(one, other) if of_smaller else one + other - across * down))


@kernel
def _leaders(boxes: Floats, least: float, of_smaller: bool) -> Ints:
    """For boxes from the best down: the first that overlaps each by `least` and follows no other, or else itself."""
    leaders = np.full(len(boxes), -1)
    for leader in range(len(boxes)):
        if leaders[leader] < 0:
            leaders[leader] = leader
            for other in range(leader + 1, len(boxes)):
                if leaders[other] < 0 and overlap(boxes[leader], boxes[other], of_smaller) >= least - 1e-9:
                    leaders[other] = leader
    return leaders


def merged(windows: Floats, scores: Floats, least: float) -> tuple[Floats, Floats, Ints]:
    """Boxes from the strongest down, with the sum of their windows' scores and their number.

    The best window gathers all that overlap it, and their box is their mean, weighted by score.
    """
    order = np.argsort(-scores, kind="stable")
    windows, scores = windows[order], scores[order]
    _, groups, counts = np.unique(_leaders(windows, least, False), return_inverse=True, return_counts=True)
    weights, votes = np.maximum(scores, 1e-9), np.bincount(groups, scores).astype(np.float64)
    boxes = np.column_stack([np.bincount(groups, weights * edge) / np.bincount(groups, weights) for edge in windows.T])
    order = np.argsort(-votes, kind="stable")
    kept = order[_leaders(boxes[order], _INSIDE, True) == np.arange(len(order))]
    return boxes[kept], votes[kept], counts[kept]
