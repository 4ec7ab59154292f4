"""The compiled loops of `gradients`. A window's features are a slice of its image's map, divided by their length."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Floats, Ints
from demur.jit import kernel

Map = NDArray[np.float32]
"""Cells down × (cells across × orientations)."""
FAINT = 0.02
"""Added to a squared length, so that a flat window gives zeros and the noise of a nearly flat one stays small."""


@kernel
def cell_map(grey: NDArray[Any], cell: int, bins: int) -> Map:
    """For each cell and direction, the root of the gradient's strength in that direction, pooled under a tent."""
    down, across = (grey.shape[0] - 1) // cell - 1, (grey.shape[1] - 1) // cell - 1
    width, zero = (across + 1) * cell, np.float32(0)
    tent = ((cell - np.abs(np.arange(2 * cell) + 0.5 - cell)) / cell**2).astype(np.float32)
    angles, reach = np.arange(bins) * 2 * np.pi / bins, np.float32(np.cos(2 * np.pi / bins))
    cosines, sines = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)
    cells = np.empty((down, across * bins), np.float32)
    dx, dy, floor = np.empty(width, np.float32), np.empty(width, np.float32), np.empty(width, np.float32)
    # A line of gradients lies under two lines of cells: the lower half of one tent and the upper half of the next.
    closing, opening = np.zeros((bins, width), np.float32), np.zeros((bins, width), np.float32)
    pooled = np.empty(across, np.float32)
    for band in range(down + 1):
        closing, opening = opening, closing
        opening[:] = 0
        for line in range(cell):
            upper, lower = grey[band * cell + line], grey[band * cell + line + 1]
            for x in range(width):
                falling, rising = lower[x + 1] - upper[x], upper[x + 1] - lower[x]
                dx[x], dy[x] = falling + rising, falling - rising
            for x in range(width):
                floor[x] = reach * np.sqrt(dx[x] * dx[x] + dy[x] * dy[x])
            for turn in range(bins):
                cosine, sine, first, second = cosines[turn], sines[turn], opening[turn], closing[turn]
                early, late = tent[line], tent[cell + line]
                for x in range(width):
                    strength = max(dx[x] * cosine + dy[x] * sine - floor[x], zero)
                    first[x] += early * strength
                    second[x] += late * strength
        for turn in range(bins if band else 0):
            pooled[:] = 0
            for offset in range(2 * cell):
                weight, sums = tent[offset], closing[turn, offset:]
                for x in range(across):
                    pooled[x] += weight * sums[np.uint64(x * cell)]
            for x in range(across):
                pooled[x] = np.sqrt(pooled[x])
            out = cells[band - 1, turn:]
            for x in range(across):
                out[np.uint64(x * bins)] = pooled[x]
    return cells


@kernel
def sliced(cells: Map, tops: Ints, lefts: Ints, lines: int, span: int) -> Floats:
    """Windows × features."""
    values = np.empty((len(tops), lines * span))
    for window in range(len(tops)):
        own, squares = values[window], FAINT
        for line in range(lines):
            given, taken = cells[tops[window] + line, lefts[window] :], own[line * span :]
            for place in range(span):
                taken[place] = given[place]
                squares += taken[place] * taken[place]
        own *= 1 / np.sqrt(squares)
    return values


@kernel
def projected(cells: Map, tops: Ints, lefts: Ints, slopes: Map) -> Floats:
    """`sliced` times one line of slopes, with no feature ever written down."""
    values, (lines, span) = np.empty(len(tops)), slopes.shape
    for window in range(len(tops)):
        top, left = np.uint64(tops[window]), np.uint64(lefts[window])
        product = square = np.float32(0)
        for line in range(np.uint64(lines)):
            for place in range(np.uint64(span)):
                value = cells[top + line, left + place]
                product += value * slopes[line, place]
                square += value * value
        values[window] = product / np.sqrt(square + FAINT)
    return values
