"""True class by answer, and the metrics that need that whole table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from demur.arrays import Floats
from demur.data.dataset import UNKNOWN, Region

Truth = int | Region
"""The place of a class, `UNKNOWN`, or what a mixed tile holds."""
Given = int | tuple[tuple[int, ...], ...]
"""An outcome with no answer, by its fate, or an answer, by its terms. The two can never be confused."""


@dataclass(frozen=True, eq=False)
class Confusion:
    classes: tuple[str, ...]
    cells: list[tuple[Truth, Given]]
    counts: Floats
    """Policies × cells."""

    @staticmethod
    def of(classes: tuple[str, ...], cells: Sequence[tuple[Truth, Given]], counts: Floats) -> Confusion:
        """Equal cells add up."""
        places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
        merged = np.zeros((len(places), len(counts)))
        np.add.at(merged, [places[cell] for cell in cells], counts.T)
        return Confusion(classes, list(places), merged.T)

    def margin(self, keys: Sequence[object]) -> Floats:
        """Policies × cells: for each cell, the count of the known rows in all the cells that share its key."""
        places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
        codes, totals = [places[key] for key in keys], np.zeros((len(places), len(self.counts)))
        np.add.at(totals, codes, self.known.T)
        return totals[codes].T

    @property
    def known(self) -> Floats:
        known = [truth >= 0 if isinstance(truth, int) else UNKNOWN not in truth for truth, _ in self.cells]
        return np.asarray(self.counts * np.array(known))


def mean_class_accuracy(table: Confusion) -> Floats:
    """Over the classes that have test rows. A mixed tile is of no one class."""
    truths = [truth for truth, _ in table.cells]
    shares = table.known / np.maximum(table.margin(truths), 1)
    right = np.array([given == ((truth,),) for truth, given in table.cells], bool)
    classes = {truth for truth in truths if isinstance(truth, int) and truth >= 0}
    return np.asarray(shares[:, right].sum(axis=1) / (len(classes) or np.nan))


def delta_h(table: Confusion) -> Floats:
    """The entropy criterion, for two classes: 1 − H(p) bits, where p is the mean class accuracy."""
    return entropy_removed(
        mean_class_accuracy(table) if len(table.classes) == 2 else np.full(len(table.counts), np.nan)
    )


def entropy_removed(right: Floats) -> Floats:
    return np.asarray(1 + sum(share * np.log2(np.maximum(share, 1e-300)) for share in (right, 1 - right)))


def mutual_information(table: Confusion) -> Floats:
    """In bits, between the true class and what was given, reject and defer included."""
    counts, total = table.known, table.known.sum(axis=1, keepdims=True)
    by_truth, by_given = (table.margin([cell[side] for cell in table.cells]) for side in (0, 1))
    ratios = np.divide(counts * total, by_truth * by_given, out=np.ones_like(counts), where=counts > 0)
    return np.asarray((counts * np.log2(ratios)).sum(axis=1) / np.where(total[:, 0] > 0, total[:, 0], np.nan))


WHOLE_TABLE: dict[str, Callable[[Confusion], Floats]] = {
    "mean_class_accuracy": mean_class_accuracy,
    "delta_h": delta_h,
    "mutual_information": mutual_information,
}
