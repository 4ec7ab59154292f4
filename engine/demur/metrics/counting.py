"""Counting that stays quick on millions of rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Floats, Ints, blocks

_WORTH_MERGING = 4096


def merge(columns: list[NDArray[Any]]) -> tuple[Ints, Floats]:
    """One row of each distinct kind, and how many there are of it."""
    count = len(columns[0])
    if count < _WORTH_MERGING:
        return np.arange(count), np.ones(count)
    keys, size = np.zeros(count, np.intp), 1
    for column in columns:
        keys *= (radix := int(column.max()) + 1)
        keys += column
        if (size := size * radix) > 8 * count:
            distinct, keys = np.unique(keys, return_inverse=True)
            size = len(distinct)
    one_of = np.empty(size, np.intp)
    one_of[keys] = np.arange(count)
    counts = np.bincount(keys)
    present = np.flatnonzero(counts)
    return one_of[present], counts[present].astype(np.float64)


def count_below(ascending: Floats, values: Floats) -> Ints:
    """As `searchsorted`, whose branches cost more on unordered values than halving all the ranges in step."""
    depth = len(ascending).bit_length()
    padded = np.r_[ascending, np.full(2**depth - len(ascending), np.inf)]
    counts = np.zeros(len(values), np.intp)
    for rows in blocks(len(values), 8):
        found = counts[rows]
        for level in reversed(range(depth)):
            found += (padded[2**level - 1 :].take(found) < values[rows]) * 2**level
    return counts
