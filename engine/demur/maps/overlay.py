"""The picture of a map: its decisions drawn over the image, and a legend below."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from demur.arrays import Floats, Ints
from demur.data.images import Pixels, as_grey
from demur.data.labelled import BACKGROUND
from demur.features.resizing import resized
from demur.maps.legend import UNCOVERED, Entry
from demur.maps.patterns import PERIOD, swatch

_MOST_PIXELS, _LEAST_SIDE, _MOST_SIDE = 8_000_000, 512, 16_000
_MOST_ENTRIES, _MOST_LETTERS = 60, 60


def backdrop(image: Pixels) -> Pixels:
    """In grey, and no larger than a viewer opens."""
    height, width = image.shape[:2]
    scale = min(1, (_MOST_PIXELS / (height * width)) ** 0.5, _MOST_SIDE / max(height, width))
    return as_grey(resized(image, max(round(height * scale), 1), max(round(width * scale), 1)))


def visible(grey: Pixels) -> NDArray[np.uint8]:
    """Large enough for patterns, and stretched, as sonar and thermal images are often dark."""
    zoom = max(_LEAST_SIDE // max(grey.shape), 1)
    low, high = np.percentile(grey[::3, ::3], [0.5, 99.5])
    levels = np.interp(np.arange(np.iinfo(grey.dtype).max + 1), [low - 1, high + 1], [0, 255]).round().astype(np.uint8)
    return resized(levels[grey], grey.shape[0] * zoom, grey.shape[1] * zoom)


def overlay(grey: NDArray[np.uint8], values: Ints, entries: Sequence[Entry], shares: Floats) -> Image.Image:
    """`values` has one for each pixel of the backdrop, and `shares` one for each entry."""
    swatches, strengths = np.array([swatch(entry) for entry in entries]), [*map(_strength, entries)]
    down, across = (np.arange(side) % PERIOD for side in grey.shape)
    drawn = Image.fromarray(swatches[values, down[:, None], across])
    strength = Image.fromarray((255 * np.array(strengths)).astype(np.uint8)[values])
    picture = Image.composite(drawn, Image.fromarray(grey).convert("RGB"), strength)
    used = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)].tolist()
    keys = [
        (
            (128 + (swatches[value] - 128.0) * strengths[value]).astype(np.uint8),
            f"{value}: {' '.join(str(entries[value]).split())[:_MOST_LETTERS]}  {_percent(shares[value])}",
        )
        for value in sorted(used[:_MOST_ENTRIES], key=lambda value: entries[value].order)
    ]
    if rarer := len(used[_MOST_ENTRIES:]):
        keys.append((np.full_like(swatches[0], 255), f"and {rarer:,} rarer answers"))
    return _with_legend(np.asarray(picture), keys)


def _strength(entry: Entry) -> float:
    """The image shows through a plain colour. Through a pattern, its own texture would hide the pattern."""
    if entry.outcome == UNCOVERED or entry.decision == BACKGROUND:
        return 0.0
    return 0.55 if entry.is_class else 0.9 if entry.terms else 0.7


def _percent(share: float) -> str:
    return f"{share:.1%}" if share >= 0.0005 else "<0.1%"


def _with_legend(picture: NDArray[np.uint8], keys: Sequence[tuple[NDArray[np.uint8], str]]) -> Image.Image:
    """The keys follow each other like words. OpenCV writes them, as Pillow's own font has no accented letters."""
    (height, width), zoom = picture.shape[:2], max(min(picture.shape[:2]) // 900, 1)
    font, size, side, gap = cv2.FontFace("sans"), 14 * zoom, 24 * zoom, 8 * zoom
    lengths = [side + 3 * gap + cv2.getTextSize((0, 0), text, (0, 0), font, size)[2] for _, text in keys]
    width, places, x, y = max(width, *lengths), [], 0, height + gap
    for length in lengths:
        x, y = (0, y + side + gap) if x + length > width else (x, y)
        places.append((x + gap, y))
        x += length
    page = np.full((y + side + gap, width, 3), 255, np.uint8)
    page[:height, : picture.shape[1]] = picture
    for (x, y), (pattern, text) in zip(places, keys, strict=True):
        page[y : y + side, x : x + side] = np.tile(pattern, (zoom, zoom, 1))[:side, :side]
        cv2.putText(page, text, (x + side + gap * 3 // 4, y + side * 3 // 4), (0, 0, 0), font, size)
    return Image.fromarray(page)
