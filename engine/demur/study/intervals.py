"""Intervals that respect groups and the overlap of folds.

A fold's value varies by what sampling its units (groups, or else rows) explains, and by what the folds of a learned
policy differ beyond that. The design scales each part to the mean. A share gets Wilson's interval at that variance.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from demur.arrays import Bools, Floats
from demur.study.design import Design

LEVEL = 0.95
MOST_FREEDOM = 1e6


class Spread(NamedTuple):
    """One entry for each policy."""

    value: Floats
    variance: Floats
    freedom: Floats
    units: Floats
    """The number of independent rows that the variance of a share would come from, were it binomial."""


def ratio_spread(moments: Floats, design: Design, learned: Bools) -> Spread:
    """From folds × the six moments of a tally × policies."""
    top, bottom, top2, cross, bottom2, units = moments.sum(axis=0)
    folds = design.folds
    with np.errstate(all="ignore"):
        value, tests_a_unit = top / bottom, np.maximum(folds * design.tested, 1)
        # Unequal groups count as the fewer equal ones that would weigh the same (Kish).
        freedom = bottom**2 / bottom2 / tests_a_unit - 1
        within = np.maximum(top2 - 2 * value * cross + value**2 * bottom2, 0) * folds / bottom**2 * (1 + 1 / freedom)
        between = ((moments[:, 0] - value * moments[:, 1]) ** 2).sum(axis=0) / design.contrasts * (folds / bottom) ** 2
    variance, freedom = _of_mean(np.where(freedom > 1e-9, within, np.nan), freedom, between, design, learned)
    return Spread(value, variance, freedom, units / folds / design.sampling(learned))


def replicate_spread(
    value: Floats, by_fold: Floats, by_part: Floats, units: Floats, design: Design, learned: Bools
) -> Spread:
    """For a metric that is no ratio: from its value on each fold and, if folds overlap, on disjoint parts of one."""
    between, count = _variance(by_fold)
    if design.disjoint:
        between *= (design.folds - 1) / design.contrasts
        freedom = np.minimum(np.minimum(count, units) - 1, design.contrasts)
        return Spread(value, between * design.sampling(learned), np.maximum(freedom, 1), units)
    within, parts = _variance(by_part)
    return Spread(value, *_of_mean(within / np.maximum(parts, 1), parts - 1, between, design, learned), units)


def _variance(values: Floats) -> tuple[Floats, Floats]:
    """Of the values that are defined, and how many they are."""
    defined = np.isfinite(values)
    count = defined.sum(axis=0)
    deviations = np.where(defined, values - defined_mean(values), 0)
    return (deviations**2).sum(axis=0) / np.where(count > 1, count - 1, np.nan), count.astype(np.float64)


def defined_mean(values: Floats) -> Floats:
    count = np.isfinite(values).sum(axis=0)
    return np.asarray(np.nansum(values, axis=0) / np.where(count > 0, count, np.nan))


def _of_mean(within: Floats, freedom: Floats, between: Floats, design: Design, learned: Bools) -> tuple[Floats, Floats]:
    """The variance of the mean over the folds, and its degrees of freedom by Satterthwaite's rule."""
    sampling = within * design.sampling(learned)
    training = np.fmax(between - within * design.fresh, 0) * learned * (design.folds > 1) * design.training
    with np.errstate(all="ignore"):
        both = (sampling + training) ** 2 / (sampling**2 / np.maximum(freedom, 1) + training**2 / design.contrasts)
    return sampling + training, np.fmin(both, MOST_FREEDOM)


def interval(spread: Spread, share: bool) -> tuple[Floats, Floats]:
    value, variance, freedom, units = spread
    critical = stdtrit(freedom, (1 + LEVEL) / 2)
    if not share:
        return value - critical * np.sqrt(variance), value + critical * np.sqrt(variance)
    with np.errstate(all="ignore"):
        binomial = value * (1 - value)
        weight = critical**2 / np.where((variance <= 1e-18) | (binomial <= 1e-15), units, binomial / variance)
        centre, half = value + weight / 2, np.sqrt(weight * (np.maximum(binomial, 0) + weight / 4))
        low, high = (centre - half) / (1 + weight), (centre + half) / (1 + weight)
    return np.clip(low, 0, value), np.clip(high, value, 1)
