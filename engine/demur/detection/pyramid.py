"""The windows of an image at every size, a bounded number at a time."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

import cv2
import numpy as np

from demur.arrays import Floats, Ints, Rows
from demur.data.images import Pixels, Unusable, as_grey
from demur.data.images.decoding import MAX_PIXELS
from demur.data.images.patches import Patches, starts
from demur.data.images.sources import Listed
from demur.features.resizing import resized
from demur_dsl.operators.scan import Pyramid


class Strip(NamedTuple):
    """Some lines of one level."""

    pixels: Pixels
    top: int
    stretch: tuple[float, float]
    """The image's pixels to one of the level's, across and down."""


class Band:
    """Strips laid one under another, so that small levels are decided on at once, and their lively windows."""

    def __init__(self, strips: Sequence[Strip], spec: Pyramid) -> None:
        self.spec, self._strips, widest = spec, strips, strips[0].pixels
        edges = np.cumsum([0, *(-(-len(each.pixels) // spec.step) * spec.step for each in strips)])
        self.pixels: Pixels = np.zeros((edges[-1], *widest.shape[1:]), widest.dtype)
        self._starts, places = edges[:-1], []
        for start, (pixels, _, _) in zip(self._starts, strips, strict=True):
            self.pixels[start : start + len(pixels), : pixels.shape[1]] = pixels
        self.grey = as_grey(self.pixels)
        for start, (pixels, _, _) in zip(self._starts, strips, strict=True):
            tops, lefts = _lively(self.grey[start : start + len(pixels), : pixels.shape[1]], spec)
            places.append((tops + start, lefts))
        self.tops, self.lefts = map(np.concatenate, zip(*places, strict=True))
        self.maps: dict[str, Any] = {}
        """What its windows share, by the name of the features."""

    def __len__(self) -> int:
        return len(self.tops)

    def patches(self, rows: Rows) -> Patches:
        tops, lefts = self.tops[rows], self.lefts[rows]
        whole = Patches(Listed([self.pixels]), np.zeros(len(tops), np.intp), tops, lefts, self.spec.window)
        return whole.in_runs_of(max(len(tops), 1))

    def boxes(self, rows: Rows) -> Floats:
        """Windows × x1, y1, x2, y2, in the pixels of the image."""
        owners = self._starts.searchsorted(self.tops[rows], "right") - 1
        _, tops, stretches = zip(*self._strips, strict=True)
        near = np.column_stack([self.lefts[rows], self.tops[rows] + (tops - self._starts)[owners]])
        return np.asarray(np.hstack([near, near + self.spec.window]) * np.tile(stretches, 2)[owners])


def _lively(grey: Pixels, spec: Pyramid) -> tuple[Ints, Ints]:
    """The top and left of each window that is not flat."""
    side, step = spec.window, spec.step
    near, far = slice(None, -side, step), slice(side, None, step)
    sums, squares = (
        each[far, far] - each[near, far] - each[far, near] + each[near, near]
        for each in cv2.integral2(grey, sdepth=cv2.CV_64F, sqdepth=cv2.CV_64F)
    )
    least = spec.contrast * np.iinfo(grey.dtype).max * side**2
    down, across = np.nonzero(squares * side**2 - sums * sums >= least**2 if least else np.ones(sums.shape, bool))
    return down * step, across * step


def levels(image: Pixels, spec: Pyramid) -> Iterator[Pixels]:
    """From the largest down. Each is resized from the image itself, so that blur does not add up."""
    for level in count():
        side = (spec.smallest or spec.window) * spec.scale**level
        if side > min(*image.shape[:2], spec.largest or np.inf) + 1e-9:
            return
        height, width = (round(each * spec.window / side) for each in image.shape[:2])
        if height * width > MAX_PIXELS:
            raise Unusable(f"enlarged it would be {width:,} × {height:,}, past {MAX_PIXELS:,} pixels; raise `smallest`")
        yield resized(image, height, width)


def bands(image: Pixels, spec: Pyramid, most: int) -> Iterator[Band]:
    """Each has at most `most` windows, or else one line of them."""
    return filter(len, (Band(strips, spec) for strips in _gathered(image, spec, most)))


def _gathered(image: Pixels, spec: Pyramid, most: int) -> Iterator[list[Strip]]:
    strips, room = list[Strip](), most
    for level in levels(image, spec):
        tops, lefts = (starts(each, spec.window, spec.step) for each in level.shape[:2])
        stretch = (image.shape[1] / level.shape[1], image.shape[0] / level.shape[0])
        while len(tops):
            if strips and room < len(lefts):
                yield strips
                strips, room = [], most
            some, tops = np.split(tops, [max(room // len(lefts), 1)])
            strips.append(Strip(level[some[0] : some[-1] + spec.window], some[0], stretch))
            room -= len(some) * len(lefts)
    if strips:
        yield strips
