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
    first, last, bins = lefts.min(), lefts.max() + size, counts.shape[1]
    columns, sums = np.zeros((last - first, bins), np.int32), np.zeros((last - first + 1, bins), np.int32)
    upper = lower = -1
    for square in range(len(tops)):
        top = tops[square]
        if top != upper:
            for start, stop, change in ((upper, min(top, lower), -1), (max(top, lower), top + size, 1)):
                for y in range(start, stop):
                    line = image[y, first:last]
                    for x in range(len(line)):
                        columns[x, bin_of[line[x]]] += change
            upper, lower = top, top + size
            for x in range(len(columns)):
                before, column, after = sums[x], columns[x], sums[x + 1]
                for each in range(bins):
                    after[each] = before[each] + column[each]
        before, after, own = sums[lefts[square] - first], sums[lefts[square] - first + size], counts[square]
        for each in range(bins):
            own[each] = after[each] - before[each]
