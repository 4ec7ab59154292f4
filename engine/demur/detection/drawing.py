"""An image with its boxes drawn on it."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from demur.data.images import Pixels, as_8_bit, as_rgb
from demur.detection.finding import Found
from demur.files import atomic

_INK, _EDGE = (255, 214, 10), (0, 0, 0)
"""Yellow on black shows on any photograph, and to any eye."""


def draw(image: Pixels, found: Found, path: Path) -> None:
    """Each box has its score above it."""
    picture, line = Image.fromarray(as_rgb(as_8_bit(image))), 1 + round(max(image.shape[:2]) / 600)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(8 + 4 * line)
    for (left, top, right, bottom), score in zip(found.corners.tolist(), found.scores.tolist(), strict=True):
        pen.rectangle((left - 1, top - 1, right, bottom), outline=_EDGE, width=line + 2)
        pen.rectangle((left, top, max(right - 1, left), max(bottom - 1, top)), outline=_INK, width=line)
        place = (left, max(top - 11 - 4 * line, 0))
        pen.text(place, f"{score:.1f}", _INK, font, stroke_width=1, stroke_fill=_EDGE)
    with atomic(path) as temporary:
        picture.save(temporary, "PNG")
