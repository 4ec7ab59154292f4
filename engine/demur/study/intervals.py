"""Intervals and paired tests that respect groups and the overlap of training sets.

The variance s² of one fold's value is at least what sampling its units (groups, or else rows) explains, and more if
the folds differ by more than that. The mean of J folds then has variance s² · (1/J + test rows / training rows), as
Nadeau and Bengio show in "Inference for the generalization error". A share gets Wilson's interval at that variance.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from demur.arrays import Bools, Floats

LEVEL = 0.95


class Spread(NamedTuple):
    """One entry for each policy."""

    value: Floats
    variance: Floats
    freedom: Floats
    units: Floats
    """The number of independent rows that the variance of a share would come from, were it binomial."""


@dataclass(frozen=True)
class Design:
    folds: int
    tested: float
    """The share of the rows that one fold tests on."""
    test_to_train: float
    disjoint: bool
    """The folds of one repeat share no test row."""

    def factor(self, learned: Bools) -> Floats:
        """From one fold's variance to that of the mean. Where nothing is learned, a row tested twice counts once."""
        unlearned = max(self.tested, 1 / self.folds) if self.disjoint else self.tested + (1 - self.tested) / self.folds
        return np.where(learned & (self.folds > 1), 1 / self.folds + self.test_to_train, unlearned)


def ratio_spread(moments: Floats, design: Design, learned: Bools) -> Spread:
    """From folds × the six moments of a tally × policies."""
    top, bottom, top2, cross, bottom2, units = moments.sum(axis=0)
    folds, factor = design.folds, design.factor(learned)
    with np.errstate(all="ignore"):
        value, distinct = top / bottom, np.minimum(units, units / folds / design.tested)
        within = np.maximum(top2 - 2 * value * cross + value**2 * bottom2, 0) * folds / bottom**2
        within *= distinct / np.maximum(distinct - 1, 1)
        between = ((moments[:, 0] - value * moments[:, 1]) ** 2).sum(axis=0) / max(folds - 1, 1) * (folds / bottom) ** 2
        excess = np.maximum(between - within, 0) * learned
        freedom = (within + excess) ** 2 / (within**2 / np.maximum(distinct - 1, 1) + excess**2 / max(folds - 1, 1))
    variance = np.where(distinct > 1, (within + excess) * factor, np.nan)
    return Spread(value, variance, np.where(np.isfinite(freedom), freedom, np.inf), units / folds / factor)


def replicate_spread(value: Floats, replicates: Floats, units: Floats, design: Design, learned: Bools) -> Spread:
    """For a metric that is no ratio: from its value on each fold or, with one fold, on disjoint parts of it."""
    defined = np.isfinite(replicates)
    count = defined.sum(axis=0)
    with np.errstate(all="ignore"):
        mean = np.where(defined, replicates, 0).sum(axis=0) / count
        variance = (np.where(defined, replicates - mean, 0) ** 2).sum(axis=0) / (count - 1)
        variance *= design.factor(learned) if design.folds > 1 else 1 / count
    return Spread(value, np.where(count > 1, variance, np.nan), np.maximum(count - 1.0, 1), units)


def interval(spread: Spread, share: bool) -> tuple[Floats, Floats]:
    value, variance, freedom, units = spread
    critical = stdtrit(np.minimum(freedom, 1e9), (1 + LEVEL) / 2)
    if not share:
        return value - critical * np.sqrt(variance), value + critical * np.sqrt(variance)
    with np.errstate(all="ignore"):
        binomial = value * (1 - value)
        weight = critical**2 / np.where((variance <= 1e-24) | (binomial <= 0), units, binomial / variance)
        centre, half = value + weight / 2, np.sqrt(weight * (np.maximum(binomial, 0) + weight / 4))
        low, high = (centre - half) / (1 + weight), (centre + half) / (1 + weight)
    return np.clip(low, 0, value), np.clip(high, value, 1)


def p_values(difference: Spread) -> Floats:
    """Two-sided. Policies that agree on every row do not differ."""
    with np.errstate(all="ignore"):
        statistic = np.where(abs(difference.value) < 1e-12, 0, abs(difference.value) / np.sqrt(difference.variance))
    tails = 2 * stdtr(np.minimum(difference.freedom, 1e9), -statistic)
    # A few units that all lean one way have no variance, yet could be chance.
    return np.asarray(
        np.nan_to_num(np.minimum(np.maximum(tails, 2.0 ** (1 - np.minimum(difference.units, 1000))), 1), nan=1)
    )


def holm(p: Floats) -> Floats:
    """Holm's step-down adjustment: the chance of any false difference stays within the level."""
    order, adjusted = np.argsort(p, kind="stable"), np.empty(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return adjusted
