"""Thresholds with a finite-sample guarantee."""

from fractions import Fraction
from math import ceil, log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import TIE, Bools, Floats, Ints

_GRID = 500


def rows_needed(share: float) -> int:
    """The fewest held-out rows that can promise to keep this share of new ones."""
    exact = Fraction(share).limit_denominator(10**9)
    return ceil(exact / (1 - exact))


def conformal_quantile(scores: Floats, share: float) -> float:
    """The ⌈(n + 1) · share⌉-th smallest: a new score is at most this with at least that probability."""
    rank = ceil((len(scores) + 1) * Fraction(share).limit_denominator(10**9))
    return float(np.partition(scores, rank - 1)[rank - 1]) if rank <= len(scores) else np.inf


def answers_needed(risk: float, confidence: float) -> int:
    """The fewest answers, all of them right, that can certify a risk."""
    return ceil(log(1 - confidence) / log(1 - risk))


def certify(
    doubt: Floats, wrong: Bools, pilot_doubt: Floats, pilot_wrong: Bools, risk: float, confidence: float
) -> float:
    """The highest doubt up to which the error among answers is certified to be within `risk`; −∞ if there is none.

    Thresholds are tested from strict to lenient by the exact binomial test, stopping at the first that fails, so no
    correction is needed (Angelopoulos, Bates, Candès, Jordan and Lei, "Learn then test"). The thresholds and the
    place to start come from the pilot rows alone: the strictest keep too few rows to pass.
    """
    from scipy.special import betainc

    def p_values(errors: NDArray[Any], answers: NDArray[Any]) -> Floats:
        return np.where(errors < answers, betainc(np.maximum(answers - errors, TIE), errors + 1, 1 - risk), 1)

    grid = np.quantile(pilot_doubt, np.linspace(0, 1, _GRID), method="lower") if len(pilot_doubt) else np.empty(0)
    grid = np.unique(np.r_[grid, np.inf])
    errors, answers = _counts(pilot_doubt, pilot_wrong, grid)
    ratio = len(doubt) / max(len(pilot_doubt), 1)
    start = int(p_values(errors * ratio, answers * ratio).argmin())
    passed = np.logical_and.accumulate(p_values(*_counts(doubt, wrong, grid[start:])) <= 1 - confidence)
    return float(grid[start + passed.sum() - 1]) if passed[0] else -np.inf


def _counts(doubt: Floats, wrong: Bools, thresholds: Floats) -> tuple[Ints, Ints]:
    errors, answers = (np.searchsorted(np.sort(each), thresholds + TIE, "right") for each in (doubt[wrong], doubt))
    return errors, answers


def cuts_between(values: Floats, most: int = 2000) -> Floats:
    """Thresholds that part the values in every way, or in `most` evenly spread ways: midpoints, and both infinities."""
    distinct = np.unique(values[np.isfinite(values)])
    middles = (distinct[1:] + distinct[:-1]) / 2
    if len(middles) > most:
        middles = middles[np.linspace(0, len(middles) - 1, most).round().astype(int)]
    return np.asarray(np.r_[-np.inf, middles, np.inf])
