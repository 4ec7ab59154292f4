"""The windows of an image at every size, a bounded number at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

import cv2
import numpy as np

from demur.arrays import Floats, Ints, Rows
from demur.data.images import Pixels, Unusable, as_grey
from demur.data.images.decoding import MAX_PIXELS
from demur.data.images.patches import Patches, starts
from demur.data.images.sources import Listed
from demur.features.resizing import resized
from demur_dsl.operators.scan import Pyramid


@dataclass(eq=False)
class Band:
    """Some lines of one level, and the windows in them that are not flat."""

    pixels: Pixels
    top: int
    stretch: tuple[float, float]
    """The image's pixels to one of the level's, across and down."""
    spec: Pyramid
    maps: dict[str, Any] = field(default_factory=dict)
    """What its windows share, by the name of the features."""

    def __len__(self) -> int:
        return len(self.corners[0])

    @cached_property
    def grey(self) -> Pixels:
        return as_grey(self.pixels)

    @cached_property
    def corners(self) -> tuple[Ints, Ints]:
        """The top and left of each window, within the band."""
        side, step = self.spec.window, self.spec.step
        near, far = slice(None, -side, step), slice(side, None, step)
        sums, squares = (
            each[far, far] - each[near, far] - each[far, near] + each[near, near]
            for each in cv2.integral2(self.grey, sdepth=cv2.CV_64F, sqdepth=cv2.CV_64F)
        )
        least = self.spec.contrast * np.iinfo(self.grey.dtype).max * side**2
        lively = squares * side**2 - sums * sums >= least**2 if least else np.ones(sums.shape, bool)
        down, across = np.nonzero(lively)
        return down * step, across * step

    def patches(self, rows: Rows) -> Patches:
        tops, lefts = (each[rows] for each in self.corners)
        whole = Patches(Listed([self.pixels]), np.zeros(len(tops), np.intp), tops, lefts, self.spec.window)
        return whole.in_runs_of(max(len(tops), 1))

    def boxes(self, rows: Rows) -> Floats:
        """Windows × x1, y1, x2, y2, in the pixels of the image."""
        tops, lefts = (each[rows] for each in self.corners)
        near = np.column_stack([lefts, tops + self.top])
        return np.asarray(np.hstack([near, near + self.spec.window]) * np.tile(self.stretch, 2))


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
    for level in levels(image, spec):
        tops, lefts = (starts(each, spec.window, spec.step) for each in level.shape[:2])
        stretch, lines = (image.shape[1] / level.shape[1], image.shape[0] / level.shape[0]), max(most // len(lefts), 1)
        for some in np.array_split(tops, -(-len(tops) // lines)):
            if len(band := Band(level[some[0] : some[-1] + spec.window], some[0], stretch, spec)):
                yield band
