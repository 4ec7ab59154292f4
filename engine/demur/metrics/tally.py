"""Sums over the rows, for every policy of a family at once."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import ALL, Floats, Ints, Rows
from demur.data.dataset import MIXED, Region
from demur.metrics.confusion import WHOLE_TABLE, Confusion, Truth
from demur.metrics.counting import merge
from demur.metrics.family import Family
from demur.metrics.fates import RATIOS, Fates, Values
from demur.policy.decisions import FIRST_ANSWER, REJECTED, Decisions


class Tally:
    """Rows that are alike in all that matters are merged first, so a sweep over a million rows sums a few thousand."""

    def __init__(
        self,
        family: Family,
        truth: Ints,
        groups: Ints | None = None,
        baseline: Decisions | None = None,
        rows: Rows = ALL,
        mixtures: Sequence[Region] = (),
    ) -> None:
        decisions, costs = family.flow.decisions, (family.cost(), family.cost(stopped=True))
        self._lowest = MIXED - len(mixtures)
        columns = [truth - self._lowest, decisions.fates, family.stops, groups, baseline and baseline.fates]
        columns += [np.unique(cost, return_inverse=True)[1] for cost in costs if isinstance(cost, np.ndarray)]
        kept, self._weights = merge([column[rows] for column in columns if isinstance(column, np.ndarray)])
        kept = kept if rows is ALL else np.arange(len(truth))[rows][kept]
        passed, stopped = (cost[kept] if isinstance(cost, np.ndarray) else cost for cost in costs)
        truth, self._stops, self._size, self._decisions = truth[kept], family.stops[kept], len(family), decisions
        self._passed = Fates(decisions, decisions.fates[kept], truth, passed, mixtures)
        self._stopped = (
            Fates(decisions, np.full(len(kept), REJECTED), truth, stopped, mixtures) if family.judge else None
        )
        self._baseline = Fates(baseline, baseline.fates[kept], truth, 0.0, mixtures) if baseline else None
        self._units = None if groups is None else np.unique(groups[kept], return_inverse=True)[1]

    def sums(self, values: Values, by: Ints | None = None) -> Floats:
        """Policies × the values of `by`."""
        by = np.zeros(len(self._weights), np.intp) if by is None else by
        width, passed = int(by.max(initial=0)) + 1, self._weights * values(self._passed)
        if self._stopped is None:
            return np.bincount(by, passed, width)[None].astype(np.float64)
        kept, lost = (
            np.bincount(self._stops * width + by, each, (self._size + 1) * width).reshape(-1, width)
            for each in (passed, self._weights * values(self._stopped))
        )
        return np.asarray(kept[:-1].cumsum(axis=0) + lost[:0:-1].cumsum(axis=0)[::-1], np.float64)

    def value(self, metric: str) -> Floats:
        """One for each policy; NaN where undefined."""
        if metric in WHOLE_TABLE:
            return WHOLE_TABLE[metric](self.confusion)
        numerator, denominator = (self.sums(values)[:, 0] for values in RATIOS[metric])
        return np.asarray(np.divide(numerator, denominator, out=np.full(self._size, np.nan), where=denominator > 0))

    def moments(self, numerator: Values, denominator: Values) -> Floats:
        """6 × policies: Σn, Σd, Σn², Σnd, Σd² and the number of units, which are the groups or else the rows."""
        if self._units is not None:
            top, bottom = self.sums(numerator, self._units), self.sums(denominator, self._units)
            return np.asarray(np.array([top, bottom, top**2, top * bottom, bottom**2, bottom > 0]).sum(axis=2))
        top, bottom = self.sums(numerator)[:, 0], self.sums(denominator)[:, 0]
        return np.array([top, bottom, self.sums(lambda fates: numerator(fates) ** 2.0)[:, 0], top, bottom, bottom])

    def difference(self, metric: str) -> Floats:
        """The moments of each row's gain over the baseline."""
        numerator, denominator = RATIOS[metric]
        assert self._baseline
        baseline = numerator(self._baseline).astype(np.float64)
        return self.moments(lambda fates: numerator(fates) - baseline, denominator)

    def class_moments(self) -> Floats:
        """6 × policies × classes, for the accuracy of each class."""
        count, truth = len(self._decisions.classes), np.maximum(self._passed.truth, 0).astype(np.intp)
        cells, by = np.unique(truth if self._units is None else self._units * count + truth, return_inverse=True)
        top = self.sums(lambda fates: fates.exact & (fates.truth >= 0), by)[:, : len(cells)]
        bottom = self.sums(lambda fates: fates.truth >= 0, by)[:, : len(cells)]
        parts: list[NDArray[Any]] = [top, bottom, top, top, bottom, bottom]
        if self._units is not None:
            parts = [top, bottom, top**2, top * bottom, bottom**2, bottom > 0]
        return np.asarray(np.array(parts) @ (cells[:, None] % count == np.arange(count)))

    @cached_property
    def confusion(self) -> Confusion:
        passed, answers = self._passed, self._decisions.answers
        width = FIRST_ANSWER + len(answers)
        lines = passed.truth.astype(np.intp) - self._lowest
        cells, by = np.unique(lines * width + passed.codes, return_inverse=True)
        counts = self.sums(lambda fates: np.asarray(fates is passed), by)[:, : len(cells)]
        if self._stopped:
            truths, by = np.unique(lines, return_inverse=True)
            cells = np.r_[cells, truths * width + REJECTED]
            counts = np.hstack([counts, self.sums(lambda fates: np.asarray(fates is not passed), by)[:, : len(truths)]])
        keys = [
            (self._truth(line + self._lowest), fate if fate < FIRST_ANSWER else answers[fate - FIRST_ANSWER].terms)
            for line, fate in (divmod(cell, width) for cell in cells.tolist())
        ]
        return Confusion.of(self._decisions.classes, keys, counts)

    def _truth(self, code: int) -> Truth:
        return code if code > MIXED else self._passed.mixtures[MIXED - code]
