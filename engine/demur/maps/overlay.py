"""The picture of a map: its decisions drawn over the image, and a legend below."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from demur.arrays import Floats, Ints
from demur.data.images import Pixels, as_grey
from demur.features.resizing import resized
from demur.maps.legend import Entry
from demur.maps.patterns import PERIOD, swatch

_MOST_PIXELS, _LEAST_SIDE, _MOST_SIDE = 8_000_000, 512, 16_000
_OPACITY = 0.62
_MOST_ENTRIES, _MOST_LETTERS = 60, 60


def backdrop(image: Pixels) -> NDArray[np.uint8]:
    """In grey, of a size that a viewer opens, and stretched, as sonar and thermal images are often dark."""
    height, width = image.shape[:2]
    scale = min(
        max(_LEAST_SIDE // max(height, width), 1),
        (_MOST_PIXELS / (height * width)) ** 0.5,
        _MOST_SIDE / max(height, width),
    )
    grey = as_grey(resized(image, max(round(height * scale), 1), max(round(width * scale), 1)))
    low, high = np.percentile(grey[::3, ::3], [0.5, 99.5])
    values = np.arange(np.iinfo(grey.dtype).max + 1)
    return np.interp(values, [low - 1, high + 1], [0, 255]).round().astype(np.uint8)[grey]


def overlay(grey: NDArray[np.uint8], values: Ints, entries: Sequence[Entry], shares: Floats) -> Image.Image:
    """`values` has one for each pixel of the backdrop, and `shares` one for each entry."""
    swatches = np.array([swatch(entry) for entry in entries])
    down, across = (np.arange(side) % PERIOD for side in grey.shape)
    drawn = Image.fromarray(swatches[values, down[:, None], across])
    strength = Image.fromarray((values > 0) * np.uint8(255 * _OPACITY))
    picture = Image.composite(drawn, Image.fromarray(grey).convert("RGB"), strength)
    shown = sorted(np.argsort(-shares, kind="stable")[: min(np.count_nonzero(shares), _MOST_ENTRIES)].tolist())
    shown.sort(
        key=lambda value: (
            not entries[value].terms,
            sum(map(len, entries[value].terms)),
            len(entries[value].terms),
            entries[value].terms,
        )
    )
    keys = [(swatches[value], f"{str(entries[value])[:_MOST_LETTERS]}  {shares[value]:.1%}") for value in shown]
    return _with_legend(picture, keys)


def _with_legend(picture: Image.Image, keys: Sequence[tuple[NDArray[np.uint8], str]]) -> Image.Image:
    zoom = max(min(picture.size) // 900, 1)
    font, side, gap = ImageFont.load_default(14 * zoom), 24 * zoom, 8 * zoom
    column = side + 4 * gap + round(max(font.getlength(text) for _, text in keys))
    width = max(picture.width, column)
    columns = width // column
    page = Image.new("RGB", (width, picture.height + gap + -(-len(keys) // columns) * (side + gap)), "white")
    page.paste(picture)
    pen = ImageDraw.Draw(page)
    for place, (pattern, text) in enumerate(keys):
        x, y = gap + place % columns * column, picture.height + gap + place // columns * (side + gap)
        key = Image.fromarray(np.tile(pattern, (zoom, zoom, 1))[:side, :side])
        page.paste(Image.blend(Image.new("RGB", key.size, "grey"), key, _OPACITY), (x, y))
        pen.text((x + side + gap, y + side // 2), " ".join(text.splitlines()), "black", font, anchor="lm")
    return page
