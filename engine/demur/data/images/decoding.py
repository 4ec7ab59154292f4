"""From an image file to the pixels that a viewer would show."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from demur.data.images.pixels import Pixels, Unusable, as_pixels, white_of

MAX_PIXELS = 150_000_000
_BAND_PIXELS = 1 << 20
_FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "GIF", "WEBP", "PPM", "JPEG2000")
_TOO_LARGE = f"the limit is {MAX_PIXELS:,} pixels; shrink it or cut it up"

# Pillow warns from 89 million pixels, and the limit above is the one that counts.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def decode(path: Path, indices: bool = False) -> Pixels:
    """The format is told by the content. The size is checked on the header, before any pixel is read.

    With `indices`, as for a mask, an image with a palette gives their numbers in place of their colours.
    """
    try:
        with Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Unusable(f"it is {image.width:,} × {image.height:,}, and {_TOO_LARGE}")
            ImageOps.exif_transpose(image, in_place=True)
            return np.asarray(image) if indices and image.mode == "P" else _shown(image)
    except Unusable:
        raise
    except Image.DecompressionBombError:
        raise Unusable(f"it is too large: {_TOO_LARGE}") from None
    except UnidentifiedImageError:
        raise Unusable(f"it is no image in a known format ({', '.join(_FORMATS)})") from None
    except Exception as error:  # Decoders meet damaged files with errors of many types.
        raise Unusable(f"it cannot be read: {getattr(error, 'strerror', None) or error}") from None


def _shown(image: Image.Image) -> Pixels:
    """A band at a time, as converting the whole of a large image would hold several copies of it."""
    (width, height), lines = image.size, max(_BAND_PIXELS // image.width, 1)
    deep = image.mode.startswith("I") or image.mode == "F"
    mode = ("L" if image.mode in ("1", "L", "LA") else "RGB") + "A" * image.has_transparency_data

    def band(top: int) -> NDArray[Any]:
        part = image if lines >= height else image.crop((0, top, width, min(top + lines, height)))
        return np.asarray(part if deep or part.mode == mode else part.convert(mode))

    tops, white, channels = range(0, height, lines), 255, len(mode) * (mode != "L" and not deep)
    if deep:  # 16-bit PGM opens as 32-bit, and a dark one must not pass for 8-bit.
        white = max(65535 * (image.mode != "F"), *(white_of(band(top)) for top in tops))
    first = as_pixels(band(0), white, channels)
    if len(tops) == 1:
        return first
    pixels = np.empty((height, *first.shape[1:]), first.dtype)
    for top in tops:
        pixels[top : top + lines] = as_pixels(band(top), white, channels) if top else first
    return pixels
