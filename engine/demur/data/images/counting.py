"""Histograms of many images, or of many squares of one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Ints
from demur.jit import kernel


def count_images(images: NDArray[Any], bin_of: Ints, bins: int) -> Ints:
    """Rows × bins, where `bin_of` gives the bin of each value of a pixel."""
    rows, height, width = images.shape
    counts = np.zeros((rows, bins), np.int32)
    _directly(images.reshape(-1, width), bin_of, np.arange(rows) * height, np.zeros(rows, int), height, width, counts)
    return counts


def count_squares(image: NDArray[Any], bin_of: Ints, bins: int, tops: Ints, lefts: Ints, size: int) -> Ints:
    """The same for squares of one image.

    Squares that overlap much share their work, as in Perreault and Hébert, "Median filtering in constant time".
    """
    counts = np.zeros((len(tops), bins), np.int32)
    if not len(tops):
        return counts
    height, width = (int(np.ptp(each)) + size for each in (tops, lefts))
    lines = 1 + np.count_nonzero(np.diff(tops))
    if (np.diff(tops) >= 0).all() and width * (2 * height + lines * bins // 4) < len(tops) * size**2:
        _sliding(image, bin_of, tops, lefts, size, counts)
    else:
        _directly(image, bin_of, tops, lefts, size, size, counts)
    return counts


@kernel
def _directly(image: Any, bin_of: Any, tops: Any, lefts: Any, height: int, width: int, counts: Any) -> None:
    for square in range(len(tops)):
        for y in range(tops[square], tops[square] + height):
            for value in image[y, lefts[square] : lefts[square] + width]:
                counts[square, bin_of[value]] += 1


@kernel
def _sliding(image: Any, bin_of: Any, tops: Any, lefts: Any, size: int, counts: Any) -> None:
    """Each column keeps the histogram of the lines from `upper` to `lower`, and a square is a difference of sums."""
    first, bins = lefts.min(), counts.shape[1]
    columns = np.zeros((lefts.max() + size - first, bins), np.int32)
    sums = np.zeros((len(columns) + 1, bins), np.int32)
    upper, lower = -1, -1
    for square in range(len(tops)):
        top, left = tops[square], lefts[square] - first
        if top != upper:
            _add_lines(image, bin_of, upper, min(top, lower), first, -1, columns)
            _add_lines(image, bin_of, max(top, lower), top + size, first, 1, columns)
            upper, lower = top, top + size
            for x in range(len(columns)):
                for each in range(bins):
                    sums[x + 1, each] = sums[x, each] + columns[x, each]
        for each in range(bins):
            counts[square, each] = sums[left + size, each] - sums[left, each]


@kernel
def _add_lines(image: Any, bin_of: Any, start: int, stop: int, left: int, change: int, columns: Any) -> None:
    for y in range(start, stop):
        for x in range(len(columns)):
            columns[x, bin_of[image[y, left + x]]] += change
