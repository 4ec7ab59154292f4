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
def _two_bits(row: Floats, out: Floats, sign: float) -> None:
    size = len(row) // 4
    neither, first, second, both = out[:size], out[size : 2 * size], out[2 * size : 3 * size], out[3 * size :]
    for place in range(size):
        a, b, c, d = row[4 * place], row[4 * place + 1], row[4 * place + 2], row[4 * place + 3]
        a, b = a + sign * c, b + sign * d
        neither[place] = a + sign * b
        first[place] = b
        second[place] = c + sign * d
        both[place] = d


@kernel
def _one_bit(row: Floats, out: Floats, sign: float) -> None:
    size = len(row) // 2
    without, holding = out[:size], out[size:]
    for place in range(size):
        a, b = row[2 * place], row[2 * place + 1]
        without[place] = a + sign * b
        holding[place] = b


@kernel
def _sum_supersets(row: Floats, spare: Floats, sign: float) -> Floats:
    """With `sign` −1 it is the inverse. The result is in whichever of the two arrays is returned.

    Each pass sums over the lowest bits and moves them to the top (Pease's constant geometry), so that every loop is
    long and vectorises. When all bits have gone round, the sets are back in their places.
    """
    left = len(row)
    while left > 1:
        if left >= 4:
            _two_bits(row, spare, sign)
        else:
            _one_bit(row, spare, sign)
        row, spare, left = spare, row, left // 4
    return row


@kernel
def sum_supersets(table: Floats, sign: float) -> None:
    """The same in place, for rows × 2ⁿ."""
    spare = np.empty(table.shape[1])
    for index in range(len(table)):
        row = table[index]
        sums = _sum_supersets(row, spare, sign)
        for place in range(len(row)):
            row[place] = sums[place]


@kernel
def _multiply_in(product: Floats, log_scale: Floats, masses: Floats, places: Ints, first: bool) -> None:
    """Multiplies by one source's commonalities, and rescales so that many sources cannot underflow.

    No `places` stands for every set but ∅, in order, which a plain copy reads sooner.
    """
    row, spare = np.empty(product.shape[1]), np.empty(product.shape[1])
    for index in range(len(product)):
        given = masses[index]
        if len(places) == 0:
            row[0], rest = 0, row[1:]
            for column in range(len(rest)):
                rest[column] = given[column]
        else:
            row[:] = 0
            for column in range(len(places)):
                row[np.uint64(places[column])] = given[column]
        sums, total = _sum_supersets(row, spare, 1.0), product[index]
        top, single = 1.0 if first else 0.0, 1
        while single < len(row) and not first:
            top, single = max(top, total[single] * sums[single]), 2 * single
        factor = 1 / top if 1e-300 < top < 1e-20 else 1.0
        log_scale[index] -= np.log(factor)
        for place in range(len(row)):
            total[place] = sums[place] * (1.0 if first else total[place] * factor)


@kernel
def _recover(product: Floats, start: int, out: Floats, totals: Floats) -> None:
    spare = np.empty(product.shape[1])
    for index in range(len(product)):
        row, into, total = _sum_supersets(product[index], spare, -1.0)[start:], out[index], 0.0
        for place in range(len(row)):
            total += row[place] if row[place] > 0 else 0.0
        factor, floor = (1 / total, 0.0) if total > 1e-300 else (0.0, 1 / len(row))
        for place in range(len(row)):
            into[place] = (row[place] if row[place] > 0 else 0.0) * factor + floor
        totals[index] = total if total > 1e-300 else 0.0


def conjoin(classes: int, sources: Sequence[tuple[Ints, Floats]], start: int) -> tuple[Floats, Floats]:
    """The normalised conjunctive masses of the sets from `start` on, and the log of their total before that.

    The inverse subtracts, but a non-empty set's mass comes only from commonalities that are no greater than the
    surviving mass, so however little survives, it is as precise as the whole.
    """
    count = sources[0][1].shape[1]
    out, totals, log_scale = np.empty((count, (1 << classes) - start)), np.empty(count), np.zeros(count)
    every = np.arange(1, 1 << classes)
    sources = [(places[:0] if np.array_equal(places, every) else places, weights) for places, weights in sources]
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
