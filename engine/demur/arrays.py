"""Array types, and the limits that keep work in the cache and in memory."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur_dsl.errors import TooLargeError

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Rows = Ints | slice

ALL = slice(None)
TIE = 1e-12
"""Scores this close are equal."""

MAX_BYTES = 4 << 30
"""The largest single array that Demur will build."""

_BLOCK_VALUES = 1 << 16


def blocks(rows: int, width: int, least: int = 64) -> Iterator[slice]:
    """Runs of rows such that `width` values a row stay in the processor's cache."""
    size = max(_BLOCK_VALUES // max(width, 1), least)
    for start in range(0, rows, size):
        yield slice(start, min(start + size, rows))


def pick(values: NDArray[Any], rows: Rows) -> NDArray[Any]:
    """Some rows of an array whose last axis is the rows."""
    if isinstance(rows, slice):
        return values[..., rows]
    row_major = values.ndim > 1 and values.strides[0] < values.strides[-1]
    return values.T.take(rows, axis=0).T if row_major else values.take(rows, axis=-1)


def require_memory(values: int, what: str, way_out: str) -> None:
    """Refuses an array of that many floats if it is past the limit."""
    if values * 8 > MAX_BYTES:
        raise TooLargeError(
            f"{what} would take {values * 8 / 2**30:,.4g} GiB, and the limit is {MAX_BYTES >> 30} GiB; {way_out}"
        )
