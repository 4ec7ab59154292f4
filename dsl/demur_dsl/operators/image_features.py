"""Views of images."""

from typing import Annotated, Literal

from pydantic import Field

from demur_dsl.operators.base import operator, option
from demur_dsl.operators.data import Extractor


class ImageExtractor(Extractor):
    """Features that are worked out from a row's image."""


@operator
class Pixels(ImageExtractor):
    """The grey levels, from 0 to 1, of the image resized to a square."""

    op: Literal["pixels"] = "pixels"
    size: Annotated[int, Field(ge=1, le=256)] = option("the side of the square", 32)
