"""Training patches of one size and depth, to which copies and mined windows can be added."""

from dataclasses import dataclass

import numpy as np

from demur.arrays import Ints, require_memory
from demur.data.dataset import Dataset, Sample
from demur.data.images import Pixels, Unusable, as_8_bit, as_grey, as_rgb
from demur.data.images.sources import Stacked, attempt
from demur.data.tables import as_table
from demur.features.resizing import resized
from demur.notes import tell
from demur_dsl.errors import InputError


@dataclass(frozen=True)
class PatchSet:
    pixels: Pixels
    truth: Ints
    groups: Ints
    """A copy is in the group of its original, and a window in that of its image, so neither is held out alone."""

    @staticmethod
    def of(training: Sample, side: int) -> "PatchSet":
        images, kept, squares = training.dataset.images, [], []
        assert images is not None
        require_memory(len(training) * side**2, f"{len(training):,} patches of {side} × {side}", "lower `window`")
        for place, row in enumerate(training.rows.tolist()):
            if isinstance(image := attempt(images.image, row), Unusable):
                tell(f"{images.name(row)}: {image}; this row is not trained on")
            else:
                kept.append(place)
                squares.append(resized(image, side, side))
        if not squares:
            raise InputError("none of the training images can be read")
        richest = max(squares, key=lambda square: (square.ndim, square.itemsize))
        groups = training.rows if training.groups is None else training.groups
        return PatchSet(np.array([like(richest, each) for each in squares]), training.truth[kept], groups[kept])

    def plus(self, pixels: Pixels, label: int, groups: Ints) -> "PatchSet":
        truth = np.append(self.truth, np.full(len(pixels), label, self.truth.dtype))
        return PatchSet(np.concatenate([self.pixels, pixels]), truth, np.append(self.groups, groups))

    def sample(self) -> Sample:
        table, images = as_table({"id": np.arange(len(self.truth))}), Stacked(self.pixels, "training patches")
        return Dataset(table, self.truth, self.groups, images=images).everything()


def like(model: Pixels, image: Pixels) -> Pixels:
    """An image in the channels and depth of another."""
    image = as_rgb(image) if model.ndim == 3 else as_grey(image)
    if image.dtype == model.dtype:
        return image
    return as_8_bit(image) if model.dtype == np.uint8 else np.asarray(image * np.uint16(257), np.uint16)
