"""Fast zeta and Möbius transforms over all of 2^Θ, O(n·2ⁿ) a row (Kennes). A set's bit mask is its place."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from demur.arrays import Floats, Ints, blocks
from demur.jit import kernel

if TYPE_CHECKING:
    from demur.belief.masses import Masses


@kernel
def _sum_supersets(row: Floats, sign: float) -> None:
    """In place, for three classes or more. With `sign` −1 it is the inverse. Three bits at a pass stay in registers."""
    for start in range(0, len(row), 8):
        a, b, c, d, e, f, g, h = row[start : start + 8]
        a, b, c, d = a + sign * e, b + sign * f, c + sign * g, d + sign * h
        a, b, e, f = a + sign * c, b + sign * d, e + sign * g, f + sign * h
        row[start], row[start + 1], row[start + 2], row[start + 3] = a + sign * b, b, c + sign * d, d
        row[start + 4], row[start + 5], row[start + 6] = e + sign * f, f, g + sign * h
    stride = 8
    while stride < len(row):
        for start in range(0, len(row), 2 * stride):
            low, high = row[start : start + stride], row[start + stride : start + 2 * stride]
            for place in range(stride):
                low[place] += sign * high[place]
        stride *= 2


@kernel
def sum_supersets(table: Floats, sign: float) -> None:
    """The same for rows × 2ⁿ."""
    for row in table:
        _sum_supersets(row, sign)


@kernel
def _multiply_in(product: Floats, log_scale: Floats, masses: Floats, places: Ints, first: bool) -> None:
    """Multiplies by one source's commonalities, and rescales so that many sources cannot underflow."""
    row = np.empty(product.shape[1])
    for index in range(len(product)):
        into, given = product[index] if first else row, masses[index]
        into[:] = 0
        for column in range(len(places)):
            into[places[column]] = given[column]
        _sum_supersets(into, 1.0)
        if first:
            continue
        total, top, single = product[index], 0.0, 1
        while single < len(row):
            top, single = max(top, total[single] * row[single]), 2 * single
        factor = 1 / top if 1e-300 < top < 1e-20 else 1.0
        log_scale[index] -= np.log(factor)
        for place in range(len(row)):
            total[place] *= row[place] * factor


@kernel
def _recover(product: Floats, start: int, out: Floats, totals: Floats) -> None:
    for index in range(len(product)):
        _sum_supersets(product[index], -1.0)
        row, into, total = product[index, start:], out[index], 0.0
        for place in range(len(row)):
            row[place] = max(row[place], 0.0)
            total += row[place]
        factor, floor = (1 / total, 0.0) if total > 1e-300 else (0.0, 1 / len(row))
        for place in range(len(row)):
            into[place] = row[place] * factor + floor
        totals[index] = total if total > 1e-300 else 0.0


def conjoin(classes: int, sources: Sequence[tuple[Ints, Floats]], start: int) -> tuple[Floats, Floats]:
    """The normalised conjunctive masses of the sets from `start` on, and the log of their total before that.

    The inverse subtracts, but a non-empty set's mass comes only from commonalities that are no greater than the
    surviving mass, so however little survives, it is as precise as the whole.
    """
    count = sources[0][1].shape[1]
    out, totals, log_scale = np.empty((count, (1 << classes) - start)), np.empty(count), np.zeros(count)
    for rows in blocks(count, 1 << classes, least=1):
        product = np.empty((rows.stop - rows.start, 1 << classes))
        for number, (places, weights) in enumerate(sources):
            _multiply_in(product, log_scale[rows], np.ascontiguousarray(weights[:, rows].T), places, number == 0)
        _recover(product, start, out[rows], totals[rows])
    with np.errstate(divide="ignore"):
        return out.T, np.log(totals) + log_scale


def beliefs(masses: Masses, sets: Ints) -> Floats:
    """Sets × rows. The subsets of a set are the complements of its complement's supersets."""
    theta = masses.frame.theta
    table = np.zeros((len(masses), theta + 1))
    table[:, theta ^ np.array(masses.elements)] = masses.weights.T
    sum_supersets(table, 1.0)
    return table.take(theta ^ sets, axis=1).T
