"""Found boxes against true ones, as in Everingham and others, "The PASCAL Visual Object Classes (VOC) challenge"."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from demur.arrays import Bools, Floats, Ints
from demur.detection.merging import overlap
from demur.jit import kernel


@kernel
def matches(found: Floats, truths: Floats, least: float) -> Bools:
    """From the strongest box down, each takes the free true box that it overlaps most. A second find is false."""
    right, taken = np.zeros(len(found), np.bool_), np.zeros(len(truths), np.bool_)
    for box in range(len(found)):
        best, most = -1, least - 1e-9
        for truth in range(len(truths)):
            shared = overlap(found[box], truths[truth], False)
            if shared > most and not taken[truth]:
                best, most = truth, shared
        if best >= 0:
            right[box] = taken[best] = True
    return right


@dataclass(frozen=True)
class Tally:
    """The boxes of all images, from the strongest down."""

    scores: Floats
    right: Bools
    owners: Ints
    truths: Ints
    """The number of true boxes in each image."""

    @staticmethod
    def of(images: Sequence[tuple[Ints, Floats, Ints]], iou: float) -> "Tally":
        """From each image's boxes, their scores and its true boxes."""
        right = [matches(found.astype(np.float64), true.astype(np.float64), iou) for found, _, true in images]
        scores = np.concatenate([each[1] for each in images])
        owners, order = np.repeat(np.arange(len(images)), [*map(len, right)]), np.argsort(-scores, kind="stable")
        truths = np.array([len(each[2]) for each in images])
        return Tally(scores[order], np.concatenate(right)[order], owners[order], truths)

    def counts(self, votes: float, weights: Ints) -> dict[str, tuple[int, int]]:
        """Each rate as a count and its total, where an image counts as often as its weight."""
        given = weights[self.owners] * (self.scores >= votes)
        found, false = int(given[self.right].sum()), int(given[~self.right].sum())
        return {
            "detection_rate": (found, int(weights @ self.truths)),
            "false_detection_rate": (false, found + false),
            "false_boxes": (false, int(weights.sum())),
        }

    def curve(self, weights: Ints) -> tuple[Floats, Floats]:
        """The true and false boxes as the least score falls. Equal scores enter together."""
        ends, given = np.flatnonzero(np.diff(self.scores, append=-np.inf)), weights[self.owners].astype(np.float64)
        return np.cumsum(given * self.right)[ends], np.cumsum(given * ~self.right)[ends]

    def average_precision(self, weights: Ints) -> float:
        """The mean, over the true boxes, of the best precision at which each or more are found."""
        found, false = self.curve(weights)
        precision = np.maximum.accumulate((found / np.maximum(found + false, 1))[::-1])[::-1]
        total = weights @ self.truths
        return float(np.diff(found, prepend=0) @ precision / total) if total else np.nan
