"""An image's local descriptors, each weighted by how much its place belongs to the region that is asked for."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from demur.arrays import Bools, Floats
from demur.data.images import Pixels
from demur.features.descriptors import Local, Wanted, colour_patches, hsv_pixels, sift
from demur.features.resizing import at_most
from demur.features.saliency import saliency
from demur_dsl.operators.image_features import HsvWords, SiftWords, Words

Keep = Callable[[str, Callable[[], NDArray[Any]]], NDArray[Any]]
"""Remembers something about the image by name, for other features."""

_NEGLIGIBLE = 25
"""Of 255. Places less salient than this are not described at all."""


def weighted_descriptors(spec: Words, image: Pixels, keep: Keep) -> NDArray[np.uint8]:
    """A line for each descriptor, with its weight last. If the region holds none, the whole image serves."""
    weights = np.ones((1, 1), np.uint8)
    if spec.region != "whole":
        weights = _region(keep("saliency", partial(saliency, image)), spec.region)

    def weigh(places: Floats) -> NDArray[np.uint8]:
        down, across = np.minimum(places * weights.shape, np.subtract(weights.shape, 1)).astype(np.intp).T
        return np.asarray(weights[down, across])

    def wanted(places: Floats) -> Bools:
        return weigh(places) > 0

    values, places = _describe(spec, at_most(image, spec.size), wanted)
    if not (kept := wanted(places)).any():
        return weighted_descriptors(spec.replace(region="whole"), image, keep)
    return np.column_stack([values, weigh(places)])[kept]


def _region(salient: NDArray[Any], region: str) -> NDArray[np.uint8]:
    if region == "foreground":
        return np.asarray(salient >= salient.mean(), np.uint8)
    # Blurred, so that the outline counts from both sides.
    smooth = cv2.GaussianBlur(salient, (0, 0), max(salient.shape) / 43)
    return np.asarray(smooth * (smooth > _NEGLIGIBLE), np.uint8)


def _describe(spec: Words, image: Pixels, wanted: Wanted) -> Local:
    if isinstance(spec, SiftWords):
        return sift(image, wanted, spec.channel, spec.sampling)
    return (hsv_pixels if isinstance(spec, HsvWords) else colour_patches)(image, wanted)
