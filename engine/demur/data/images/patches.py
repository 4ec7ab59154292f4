"""Squares of other images: the rows of `tiles` and `windows`, and of a decision map."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from copy import copy
from functools import lru_cache
from threading import Lock
from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from demur.arrays import Ints
from demur.data.images.pixels import Pixels, Unusable
from demur.data.images.sources import Batch, Images, attempt

_RUN_PIXELS = 1 << 20
_Made = TypeVar("_Made")


def starts(length: int, size: int, step: int) -> Ints:
    """Where squares start along one side. What is left at the far end, less than a step, is in none."""
    return np.arange(0, length - size + 1, step)


def grid(tops: Ints, lefts: Ints) -> tuple[Ints, Ints]:
    """The top and left of every square, line by line."""
    return np.repeat(tops, len(lefts)), np.tile(lefts, len(tops))


def require_room(image: Pixels, size: int) -> Pixels:
    if min(image.shape[:2]) < size:
        raise Unusable(f"at {image.shape[1]} × {image.shape[0]} it is smaller than a tile of {size} × {size}")
    return image


class Patches(Images):
    """Row r is the square at `tops[r]`, `lefts[r]` of the image `owners[r]`, which is decoded once for all of them."""

    def __init__(self, whole: Images, owners: Ints, tops: Ints, lefts: Ints, size: int) -> None:
        self.whole, self.owners, self.tops, self.lefts, self.size = whole, owners, tops, lefts, size
        self.run_length = max(_RUN_PIXELS // size**2, 1)
        self._lock = Lock()
        decoded = lru_cache(4)(lambda owner: attempt(lambda row: require_room(whole.image(row), size), owner))
        self._decoded = decoded
        self._derived = lru_cache(4)(lambda owner, make, *settings: make(decoded(owner), *settings))

    def __len__(self) -> int:
        return len(self.owners)

    def name(self, row: int) -> str:
        """An image that gives no squares has one row, which stands for all of it."""
        name = self.whole.name(int(self.owners[row]))
        whole = isinstance(attempt(self.owner, row), Unusable)
        return name if whole else f"{name} at x={self.lefts[row]}, y={self.tops[row]}"

    def owner(self, row: int) -> Pixels:
        """The image that a square is cut from. Raises `Unusable`."""
        with self._lock:
            image: Pixels | Unusable = self._decoded(int(self.owners[row]))
        if isinstance(image, Unusable):
            raise Unusable(str(image))
        return image

    def derived(self, row: int, make: Callable[..., _Made], *settings: Hashable) -> _Made:
        """`make(owner, *settings)`, kept for that image's other squares. Raises `Unusable`."""
        self.owner(row)
        with self._lock:
            made: _Made = self._derived(int(self.owners[row]), make, *settings)
        return made

    def image(self, row: int) -> Pixels:
        top, left = self.tops[row], self.lefts[row]
        return self.owner(row)[top : top + self.size, left : left + self.size].copy()

    def moved(self, tops: Ints, lefts: Ints) -> Patches:
        """Other squares of the first one's image, which is not decoded again."""
        others = copy(self)
        others.owners, others.tops, others.lefts = np.full(len(tops), self.owners[0]), tops, lefts
        return others

    def in_runs_of(self, length: int) -> Patches:
        """For work on the whole image, which never holds a run's squares."""
        longer = copy(self)
        longer.run_length = length
        return longer

    def runs(self, rows: Ints) -> list[Ints]:
        """A run is of one image."""
        parts = np.split(rows, np.flatnonzero(np.diff(self.owners[rows])) + 1)
        return [run for part in parts for run in Images.runs(self, part)]

    def read(self, run: Ints) -> Batch:
        if isinstance(image := attempt(self.owner, run[0]), Unusable):
            return [image] * len(run)
        squares = sliding_window_view(image, (self.size, self.size, *image.shape[2:]))
        return squares[self.tops[run], self.lefts[run]].reshape(len(run), self.size, self.size, *image.shape[2:])

    def digest(self) -> bytes:
        return self.whole.digest()
