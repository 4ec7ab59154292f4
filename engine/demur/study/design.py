"""How much the splits of a study overlap, and so how little their mean gains on one of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from demur.arrays import Bools, Floats
from demur.study.protocols import Fold


@dataclass(frozen=True)
class Design:
    folds: int
    tested: float
    """The share of the known rows that one fold tests on."""
    trained: float
    disjoint: bool
    """The folds of one repeat share no test row."""
    of_unknown: bool = False

    @staticmethod
    def of(folds: Sequence[Fold]) -> Design:
        first = folds[0]
        if len(folds) == 1:
            return Design(1, 1.0, 0.0, False)
        known = np.count_nonzero(first.test.dataset.everything().truth >= 0)
        if any(fold.number for fold in folds):
            tested = 1 / (folds[-1].number + 1)
            return Design(len(folds), tested, 1 - tested, True)
        sizes = np.mean([[len(fold.test.known), len(fold.train)] for fold in folds], axis=0) / known
        return Design(len(folds), float(sizes[0]), float(sizes[1]), False)

    def for_unknown_rows(self) -> Design:
        """Every holdout draw tests on all of them."""
        return replace(self, tested=self.tested if self.disjoint else 1.0, of_unknown=True)

    def sampling(self, learned: Bools) -> Floats:
        """From the variance that one fold's test rows explain to that of the mean, which can be no greater.

        Where nothing is learned, a row that is tested twice counts once. Otherwise the factor is Nadeau and Bengio's
        ("Inference for the generalization error").
        """
        once = self.tested if self.disjoint else self.tested + (1 - self.tested) / self.folds
        return np.where(learned, min(1 / self.folds + _odds(self.tested), 1), once)

    @property
    def training(self) -> float:
        """The same for the variance that training adds. Small training sets hardly overlap, whatever is tested."""
        overlap = _odds(self.trained) if self.of_unknown else min(_odds(self.tested), _odds(self.trained))
        return 1 / self.folds + overlap

    @property
    def contrasts(self) -> int:
        """The degrees of freedom among the folds. Repeats test the same rows, so each has the same mean."""
        return max(self.folds - (round(self.folds * self.tested) if self.disjoint else 1), 1)

    @property
    def fresh(self) -> float:
        """The share of a fold's sampling variance that shows as a difference between folds."""
        return 1 if self.disjoint else 1 - self.tested


def _odds(share: float) -> float:
    return share / max(1 - share, 1e-9)
