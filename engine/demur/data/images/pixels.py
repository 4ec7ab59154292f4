"""The one form in which images reach features, and the conversions from it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import blocks
from demur_dsl.errors import InputError

Pixels = NDArray[np.uint8 | np.uint16]
"""Height × width, or height × width × RGB, in 8 or 16 bits."""

_LUMA = np.array([19595, 38470, 7471], np.uint32)
"""ITU-R 601, in units of 2⁻¹⁶."""


class Unusable(InputError):
    """Why one image gives no features. Its row is invalid, and the run goes on."""


def as_grey(image: Pixels) -> Pixels:
    """Of the same depth."""
    if image.ndim == 2:
        return image
    grey = np.empty(image.shape[:-1], image.dtype)
    for lines in blocks(len(image), image[:1].size):  # The products take four bytes a channel.
        grey[lines] = (image[lines] @ _LUMA + (1 << 15)) >> 16
    return grey


def as_rgb(image: Pixels) -> Pixels:
    return image if image.ndim == 3 else np.repeat(image[..., None], 3, axis=2)


def as_8_bit(image: Pixels) -> Pixels:
    return image if image.dtype == np.uint8 else (image >> 8).astype(np.uint8)


def as_shares(image: Pixels) -> NDArray[np.float32]:
    """From 0 for black to 1 for white, whatever the depth."""
    return np.asarray(image / np.float32(np.iinfo(image.dtype).max), np.float32)


def white_of(values: NDArray[Any]) -> int:
    """The value of white. A type that does not tell it gets the first of 1, 255 and 65,535 that holds the values."""
    if values.dtype.kind == "b":
        return 1
    if values.dtype.kind == "u" and values.itemsize <= 2:
        return int(np.iinfo(values.dtype).max)
    if values.dtype.kind not in "iuf":
        raise Unusable(f"pixels must be numbers, not {values.dtype}")
    low, high = (extreme.reduce(values, axis=None, initial=0) for extreme in (np.fmin, np.fmax))
    if low < 0 or high > 65535:
        raise Unusable(f"the pixels run from {low:g} to {high:g}; scale them to 0..1, 0..255 or 0..65535")
    return 1 if high <= 1 and values.dtype.kind == "f" else 255 if high <= 255 else 65535


def as_pixels(values: NDArray[Any], white: int, channels: int) -> Pixels:
    """One image or a stack. `channels` is the length of the last axis, or 0 if there is none for them."""
    depth = np.uint8 if white == 255 or values.dtype.kind == "b" else np.uint16
    top = int(np.iinfo(depth).max)
    if values.dtype.kind == "f" and np.isnan(values).any():
        raise Unusable("some of its pixels are NaN")
    if values.dtype.kind in "fb":
        values = np.rint(values.astype(np.float32) * (top / white))
    if channels in (2, 4):  # A viewer shows white paper through what is transparent.
        values = np.rint(top - (top - values[..., :-1].astype(np.float32)) * (values[..., -1:] / np.float32(top)))
    return np.ascontiguousarray(values[..., 0] if channels in (1, 2) else values, depth)
