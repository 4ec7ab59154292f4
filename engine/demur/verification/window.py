"""The exact EER of many scores without sorting them all.

A sample tells roughly where FAR meets FRR. One pass counts the scores on either side of a window around that place,
and only those inside are sorted. Where the sample has misled, all are.
"""

import numpy as np

from demur.arrays import Floats, blocks
from demur.verification.curve import Curve

_SAMPLE = 1 << 14
_DEVIATIONS = 5


def around_eer(genuine: Floats, impostor: Floats) -> Curve:
    """A curve that holds enough of the scores for `at_eer`."""
    if max(len(genuine), len(impostor)) > 8 * _SAMPLE:
        # An odd stride seldom falls in step with trials that are listed person by person.
        sample = Curve.of(*(each[:: len(each) // _SAMPLE | 1] for each in (genuine, impostor)))
        if len(sample.genuine) and len(sample.impostor):
            low, high = _window(sample)
            (inner, *sides), (other, *others) = (_cut(each, low, high) for each in (genuine, impostor))
            curve = Curve(inner, other, (sides[0], sides[1], others[0], others[1]))
            if curve.span[0] < curve.crossing() < curve.span[1]:
                return curve
    return Curve.of(genuine, impostor)


def _window(sample: Curve) -> tuple[float, float]:
    cuts = np.union1d(sample.genuine, sample.impostor)
    far, frr = sample.errors(cuts)
    margin = _DEVIATIONS * np.sqrt((np.maximum(far, frr).min() + 2 / _SAMPLE) / _SAMPLE)
    # Two more values on each side, as a threshold is set between neighbours, and scores may be few and much tied.
    first, last = np.searchsorted(frr - far, [-margin, margin]) + np.array([-3, 2])
    return float(cuts[max(first, 0)]), float(cuts[min(last, len(cuts) - 1)])


def _cut(scores: Floats, low: float, high: float) -> tuple[Floats, int, int]:
    """The sorted scores within the window, and how many finite ones lie below it and above it."""
    inside, below, above = [], 0, 0
    for rows in blocks(len(scores), 2):
        block = scores[rows]
        if not (finite := np.isfinite(block)).all():
            block = block[finite]
        under, over = block < low, block > high
        below, above = below + int(np.count_nonzero(under)), above + int(np.count_nonzero(over))
        inside.append(block.take(np.flatnonzero(under == over)))
    return np.sort(np.concatenate(inside)), below, above
