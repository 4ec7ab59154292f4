"""Paired tests of each policy against the baseline."""

import numpy as np
from scipy.special import stdtr

from demur.arrays import TIE, Bools, Floats
from demur.study.design import Design
from demur.study.intervals import LEVEL, Spread, interval, ratio_spread
from demur.study.results import Difference
from demur.study.rounding import written


def differences(gains: Floats, design: Design, learned: Bools, tested: Bools) -> list[list[Difference]]:
    """From metrics × folds × moments × policies."""
    return tested_gaps([_paired(each, design, learned) for each in gains], tested)


def tested_gaps(spreads: list[Spread], tested: Bools) -> list[list[Difference]]:
    """From a spread for each metric. All the tests of a study are one family for Holm's correction."""
    raw = np.array([p_values(spread) for spread in spreads])
    adjusted = np.ones_like(raw)
    adjusted[:, tested] = holm(raw[:, tested].ravel()).reshape(len(raw), -1)
    return [
        [
            Difference(value, low, high, float(f"{p:.6g}"), float(f"{p_holm:.6g}"), p_holm < 1 - LEVEL)
            for value, low, high, p, p_holm in zip(
                *written([spread.value, *interval(spread, False)]), own.tolist(), corrected.tolist(), strict=True
            )
        ]
        for spread, own, corrected in zip(spreads, raw, adjusted, strict=True)
    ]


def _paired(moments: Floats, design: Design, learned: Bools) -> Spread:
    """One imagined disagreement keeps policies that seldom differ from getting an interval of no width."""
    spread = ratio_spread(moments, design, learned)
    rows = np.maximum(moments[:, 1].mean(axis=0) / design.sampling(learned), 1)
    return spread._replace(variance=spread.variance + 1 / rows**2)


def p_values(difference: Spread) -> Floats:
    """Two-sided. Policies that agree on every row do not differ."""
    statistic = np.where(abs(difference.value) < TIE, 0, abs(difference.value) / np.sqrt(difference.variance))
    # A few units that all lean one way have little variance, yet could be chance.
    sign_test = 2.0 ** (1 - np.minimum(difference.units, 1000))
    return np.asarray(np.fmin(np.maximum(2 * stdtr(difference.freedom, -statistic), sign_test), 1))


def holm(p: Floats) -> Floats:
    """Holm's step-down adjustment: the chance of any false difference stays within the level."""
    order, adjusted = np.argsort(p, kind="stable"), np.empty(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return adjusted
