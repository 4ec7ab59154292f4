"""How each kind of decision is drawn. Kinds differ in pattern, so that they can be told apart without their colours.

A class is a plain colour, a union is stripes of its parts between white lines, and an intersection is checks of its
classes in a dark grid.
"""

import colorsys

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Ints
from demur.maps.legend import Entry

Colour = tuple[int, int, int]

PERIOD = 72
"""The side of a swatch, which repeats without a seam."""
_CHECK = 6
_BLACK, _WHITE = (0, 0, 0), (255, 255, 255)
_SAFE = ((230, 159, 0), (0, 158, 115), (0, 114, 178), (204, 121, 167), (86, 180, 233), (240, 228, 66), (213, 94, 0))
"""Okabe and Ito's, for readers of any colour vision."""
_MARKS: dict[str, tuple[Colour, Colour]] = {
    "rejected": (_BLACK, _WHITE),
    "deferred": (_WHITE, _BLACK),
    "invalid": (_WHITE, (255, 0, 0)),
}


def class_colour(place: int) -> Colour:
    if place < len(_SAFE):
        return _SAFE[place]
    red, green, blue = colorsys.hsv_to_rgb(place * 0.618034 % 1, (0.45, 0.9)[place % 2], (0.95, 0.7, 0.5)[place % 3])
    return round(255 * red), round(255 * green), round(255 * blue)


def plain_colour(entry: Entry) -> Colour:
    """For the palette of a label raster: a set is the mean of its classes, lighter for a union and else darker."""
    if not entry.terms:
        return {"rejected": (64, 64, 64), "deferred": _WHITE, "invalid": (255, 0, 0)}.get(entry.outcome, _BLACK)
    mean = np.mean([class_colour(place) for term in entry.terms for place in term], axis=0)
    red, green, blue = (mean + 255) / 2 if len(entry.terms) > 1 else mean * (0.6 if len(entry.terms[0]) > 1 else 1)
    return round(red), round(green), round(blue)


def swatch(entry: Entry) -> NDArray[np.uint8]:
    """`PERIOD` × `PERIOD` × RGB."""
    y, x = np.indices((PERIOD, PERIOD))
    if not entry.terms:
        marked = {
            "rejected": ((x + y) % 12 == 0) | ((x - y) % 12 == 0),
            "deferred": (x % 6 < 2) & (y % 6 < 2),
            "invalid": y % 6 < 2,
        }.get(entry.outcome, np.zeros(x.shape, bool))
        return np.asarray(
            np.take(_MARKS.get(entry.outcome, (_BLACK, _BLACK)), marked.astype(np.intp), axis=0), np.uint8
        )
    parts = np.array([_checks(term, y, x) for term in entry.terms])
    if len(parts) == 1:
        return np.asarray(parts[0])
    # Stripes that hold checks need room for them.
    wanted = len(parts) * (6 if max(map(len, entry.terms)) == 1 else 12)
    repeat = next((each for each in (12, 24) if each >= wanted), PERIOD)
    stripes, within = np.divmod((x + y) % repeat * len(parts), repeat)
    return np.where(within[..., None] < len(parts), np.uint8(255), parts[stripes, y, x])


def _checks(term: tuple[int, ...], y: Ints, x: Ints) -> NDArray[np.uint8]:
    colours = np.array([class_colour(place) for place in term], np.uint8)[(x // _CHECK + y // _CHECK) % len(term)]
    if len(term) > 1:
        colours[(x % _CHECK == 0) | (y % _CHECK == 0)] //= 3
    return np.asarray(colours)
