"""Local descriptors of an image, in 8 bits, each with its place as shares of the height and the width."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from demur.arrays import Bools, Floats, Ints, blocks
from demur.data.images import Pixels, Unusable, as_grey, as_rgb, as_shares
from demur.features.resizing import at_most

Wanted = Callable[[Floats], Bools]
"""Which of some places are worth describing."""

_PATCH_OFFSETS = (np.arange(-3, 4, 2) + 1j * np.arange(-3, 4, 2)[:, None]).ravel()
_SIFT_DIAMETER = 3.0
"""OpenCV's size of a keypoint whose descriptor is 18 pixels wide."""
_SIFT_LEAST_SIDE = 12


class Local(NamedTuple):
    values: NDArray[np.uint8]
    places: Floats


def as_lab(image: Pixels) -> NDArray[Any]:
    return cv2.cvtColor(as_shares(as_rgb(image)), cv2.COLOR_RGB2Lab)


def hsv_pixels(image: Pixels, wanted: Wanted) -> Local:
    hsv = cv2.cvtColor(as_shares(as_rgb(image)), cv2.COLOR_RGB2HSV) * np.array([255 / 360, 255, 255])
    points, places = _grid(hsv, 1, wanted)
    return Local(_bytes(hsv[points[:, 0], points[:, 1]]), places)


def colour_patches(image: Pixels, wanted: Wanted) -> Local:
    """Lightness counts half, as shadows move it most."""
    parts = [Local(np.empty((0, 3 * len(_PATCH_OFFSETS)), np.uint8), np.empty((0, 2)))]
    for level in _pyramid((as_lab(image) * [1.275, 1, 1] + [0, 128, 128]).astype(np.float32), 5):
        smooth = cv2.GaussianBlur(level, (0, 0), 2 / 3)
        points, places = _grid(level, 3, wanted)
        turns = np.exp(1j * _directions(smooth[..., 0], 2.0, points))
        spots = ((points @ [1j, 1])[:, None] + turns[:, None] * _PATCH_OFFSETS).astype(np.complex64)
        for some in blocks(len(spots), len(_PATCH_OFFSETS)):  # `remap` takes at most 32,766 lines.
            across, down = spots[some].real.copy(), spots[some].imag.copy()
            patches = cv2.remap(smooth, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
            parts.append(Local(_bytes(patches.reshape(len(down), -1)), places[some]))
    return _joined(parts)


def sift(image: Pixels, wanted: Wanted, channel: str, sampling: str) -> Local:
    if min(image.shape[:2]) < _SIFT_LEAST_SIDE:
        raise Unusable(f"at {image.shape[1]} × {image.shape[0]} it is too small for SIFT")
    if (image == image[0, 0]).all():
        raise Unusable("it is flat, and SIFT finds nothing in it")
    band = _band(image, channel)
    if sampling == "keypoints":
        keypoints, values = cv2.SIFT.create(contrastThreshold=0.02).detectAndCompute(band, None)
        if not keypoints:
            raise Unusable("SIFT finds no keypoint in it; try `sampling=dense`")
        return Local(_rooted(values), (np.asarray(cv2.KeyPoint.convert(keypoints))[:, ::-1] + 0.5) / band.shape)
    parts = [Local(np.empty((0, 128), np.uint8), np.empty((0, 2)))]
    for level in _pyramid(band, 4):
        points, places = _grid(level, max(min(band.shape) // 30, 3), wanted)
        angles = np.rad2deg(_directions(level, _SIFT_DIAMETER, points)) * (sampling != "upright")
        spots = zip(points.tolist(), angles.tolist(), strict=True)
        if keypoints := [cv2.KeyPoint(across, down, _SIFT_DIAMETER, angle) for (down, across), angle in spots]:
            parts.append(Local(_rooted(cv2.SIFT.create(0, 1, sigma=0.8).compute(level, keypoints)[1]), places))
    return _joined(parts)


def _band(image: Pixels, channel: str) -> NDArray[np.uint8]:
    """Stretched, as OpenCV's SIFT takes 8 bits alone. The floor keeps rounding errors from becoming a pattern."""
    if channel == "grey":
        values, floor = as_grey(image).astype(np.float32), 1
    else:
        values, floor = as_lab(image)[..., 1 if channel == "red_green" else 2], 8
    return _bytes((values - values.min()) * (255 / max(float(np.ptp(values)), floor)))


def _pyramid(image: NDArray[Any], levels: int) -> Iterator[NDArray[Any]]:
    """Each level has half the pixels of the one before."""
    return (at_most(image, max(round(max(image.shape[:2]) / 2 ** (level / 2)), 1)) for level in range(levels))


def _grid(image: NDArray[Any], step: int, wanted: Wanted) -> tuple[Ints, Floats]:
    """Points as (down, across), centred on the image, and their places."""
    down, across = (np.arange((side - 1) % step // 2, side, step) for side in image.shape[:2])
    points = np.column_stack([down.repeat(len(across)), np.tile(across, len(down))])
    kept = wanted(places := (points + 0.5) / image.shape[:2])
    return points[kept], places[kept]


def _directions(band: NDArray[Any], blur: float, points: Ints) -> Floats:
    """Of the gradient, from 0 to 2π."""
    smooth = cv2.GaussianBlur(band.astype(np.float32), (0, 0), blur)
    down, across = (cv2.Sobel(smooth, -1, *axis, ksize=1)[points[:, 0], points[:, 1]] for axis in ((0, 1), (1, 0)))
    return np.asarray(np.arctan2(down, across, dtype=np.float64) % (2 * np.pi))


def _rooted(values: NDArray[Any]) -> NDArray[np.uint8]:
    return _bytes(512 * np.sqrt(values / np.maximum(values.sum(axis=1, keepdims=True), 1)))


def _bytes(values: NDArray[Any]) -> NDArray[np.uint8]:
    return np.asarray(np.rint(values.clip(0, 255)), np.uint8)


def _joined(parts: list[Local]) -> Local:
    return Local(np.vstack([part.values for part in parts]), np.vstack([part.places for part in parts]))
