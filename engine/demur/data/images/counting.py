"""Histograms of many images, or of many squares of one."""

from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Ints
from demur.jit import kernel

_MOST_COLUMN_COUNTS = 1 << 24


def count_images(images: NDArray[Any], bin_of: Ints, bins: int) -> Ints:
    """Rows × bins, where `bin_of` gives the bin of each value of a pixel."""
    rows, height, width = images.shape
    counts = np.zeros((rows, bins), np.int32)
    _directly(images.reshape(-1, width), bin_of, np.arange(rows) * height, np.zeros(rows, int), height, width, counts)
    return counts


class SquareCounter:
    """The same for squares of one image.

    Squares that overlap much share their work, as in Perreault and Hébert, "Median filtering in constant time": each
    column keeps the histogram of a band of lines, which slides on from one call to the next.
    """

    def __init__(self, image: NDArray[Any], bin_of: Ints, bins: int, size: int) -> None:
        self.image, self.bin_of, self.bins, self.size = image, bin_of, bins, size
        self._lock, self._top = Lock(), -size
        self._columns: Ints | None = None

    def count(self, tops: Ints, lefts: Ints) -> Ints:
        counts = np.zeros((len(tops), self.bins), np.int32)
        if not self.slides(tops):
            _directly(self.image, self.bin_of, tops, lefts, self.size, self.size, counts)
            return counts
        with self._lock:
            if self._columns is None:
                self._columns = np.zeros((self.image.shape[1], self.bins), np.int32)
            _sliding(self.image, self.bin_of, tops, lefts, self.size, self._top, self._columns, counts)
            self._top = int(tops[-1])
        return counts

    def slides(self, tops: Ints) -> bool:
        """Whether that is less work than visiting every pixel of every square."""
        width, moves = self.image.shape[1], np.abs(np.diff(tops))
        lines = self.size + np.minimum(moves, self.size).sum()
        work = width * (2 * lines + (1 + np.count_nonzero(moves)) * self.bins // 4)
        return bool(work < len(tops) * self.size**2) and width * self.bins <= _MOST_COLUMN_COUNTS


@kernel
def _directly(image: Any, bin_of: Any, tops: Any, lefts: Any, height: int, width: int, counts: Any) -> None:
    for square in range(len(tops)):
        for y in range(tops[square], tops[square] + height):
            for value in image[y, lefts[square] : lefts[square] + width]:
                counts[square, bin_of[value]] += 1


@kernel
def _sliding(image: Any, bin_of: Any, tops: Any, lefts: Any, size: int, top: int, columns: Any, counts: Any) -> None:
    """The `columns` hold the band that starts at `top`, and a square is a difference of their running sums."""
    first, bins = lefts.min(), counts.shape[1]
    sums = np.zeros((lefts.max() + size - first + 1, bins), np.int32)
    for square in range(len(tops)):
        if square == 0 or tops[square] != top:
            _add_lines(image, bin_of, top, tops[square], size, -1, columns)
            _add_lines(image, bin_of, tops[square], top, size, 1, columns)
            top = tops[square]
            for x in range(len(sums) - 1):
                before, column, after = sums[x], columns[first + x], sums[x + 1]
                for each in range(bins):
                    after[each] = before[each] + column[each]
        start, end, own = sums[lefts[square] - first], sums[lefts[square] - first + size], counts[square]
        for each in range(bins):
            own[each] = end[each] - start[each]


@kernel
def _add_lines(image: Any, bin_of: Any, top: int, other: int, size: int, change: int, columns: Any) -> None:
    """Those of the band at `top` that the band at `other` lacks. A band above the image is empty."""
    for y in range(max(top, 0), top + size):
        if not other <= y < other + size:
            for x in range(len(columns)):
                columns[x, bin_of[image[y, x]]] += change
