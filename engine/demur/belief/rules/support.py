"""The conjunctive sum of sources on single classes and Θ: m(Cᵢ) ∝ Π (1 + m(Cᵢ) / m(Θ)) − 1, and m(Θ) ∝ 1."""

from collections.abc import Iterator, Sequence

import numpy as np

from demur.arrays import Floats, Rows, blocks, pick
from demur.belief.masses import Masses

_FACTORS_A_LOG = 16
"""So many factors 1 / m(Θ) seldom overflow, and share the cost of one logarithm."""


def conjoin_supports(sources: Sequence[Masses]) -> tuple[Floats, Floats]:
    """The masses of the classes and Θ, and the log of what survived. That is not finite where some m(Θ) is 0."""
    size, count = sources[0].frame.size, len(sources[0])
    weights, log_surviving = np.empty((size + 1, count)), np.empty(count)
    with np.errstate(all="ignore"):
        for rows in blocks(count, size, least=4096):
            weights[:, rows], log_surviving[rows] = _multiplied(sources, rows, rows.stop - rows.start)
        overflowed = np.flatnonzero(~np.isfinite(log_surviving))
        for part in blocks(len(overflowed), size, least=4096):
            again = overflowed[part]
            weights[:, again], log_surviving[again] = _added_in_logs(sources, again, len(again))
    return weights, log_surviving


def from_support(support: Floats) -> tuple[Floats, Floats]:
    """From the logs of the products: the masses of the classes and Θ, and the log of their total."""
    top = support.max(axis=0)
    weights = np.empty((len(support) + 1, len(top)))
    np.multiply(np.exp(support - top), 0 - np.expm1(-support), out=weights[:-1])
    np.exp(-top, out=weights[-1])
    total = weights.sum(axis=0)
    weights /= total
    return weights, top + np.log(total)


def _multiplied(sources: Sequence[Masses], rows: Rows, count: int) -> tuple[Floats, Floats]:
    """Each product is kept less 1, so that a tiny mass is not lost beside it."""
    weights, scale, log_scale = np.zeros((sources[0].frame.size + 1, count)), np.ones(count), np.zeros(count)
    for number, source in enumerate(sources, 1):
        inverse, ratios = _ratios(source, rows)
        for place, ratio in ratios:
            ratio *= weights[place] + 1
            weights[place] += ratio
        scale *= inverse
        if number % _FACTORS_A_LOG == 0:
            log_scale += np.log(scale)
            scale[:] = 1
    weights[-1] = 1
    total = weights.sum(axis=0)
    weights /= total
    return weights, np.log(total / scale) - log_scale


def _added_in_logs(sources: Sequence[Masses], rows: Rows, count: int) -> tuple[Floats, Floats]:
    support, log_scale = np.zeros((sources[0].frame.size, count)), np.zeros(count)
    for source in sources:
        inverse, ratios = _ratios(source, rows)
        for place, ratio in ratios:
            support[place] += np.log1p(ratio)
        log_scale += np.log(inverse)
    weights, log_total = from_support(support)
    return weights, log_total - log_scale


def _ratios(source: Masses, rows: Rows) -> tuple[Floats, Iterator[tuple[int, Floats]]]:
    """1 / m(Θ), and each class's place with its m(Cᵢ) / m(Θ)."""
    masses, class_of = dict(zip(source.elements, pick(source.weights, rows), strict=True)), source.frame.class_of
    inverse = 1 / masses.pop(source.frame.theta)
    return inverse, ((class_of[element], mass * inverse) for element, mass in masses.items())
