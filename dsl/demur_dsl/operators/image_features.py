"""Views of images."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.base import Count, operator, option
from demur_dsl.operators.data import Extractor
from demur_dsl.scope import Scope

Side = Annotated[int, Field(ge=16, le=2048)]


class ImageExtractor(Extractor):
    """Features that are worked out from a row's image."""


@operator
class Pixels(ImageExtractor):
    """The grey levels, from 0 to 1, of the image resized to a square."""

    op: Literal["pixels"] = "pixels"
    size: Annotated[int, Field(ge=1, le=256)] = option("the side of the square", 32)


@operator
class Hog(ImageExtractor):
    """Histograms of oriented gradients (Dalal and Triggs), of the grey image resized to a square."""

    op: Literal["hog"] = "hog"
    size: Annotated[int, Field(ge=2, le=512)] = option("the side of the square", 64)
    cell: Count = option("the side of a cell, in pixels", 8)
    block: Annotated[int, Field(ge=1, le=8)] = option("the side of a block that is normalised together, in cells", 2)
    orientations: Annotated[int, Field(ge=2, le=36)] = option("the number of directions in half a turn", 9)

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        if self.cell * self.block > self.size:
            message = f"a block is {self.cell * self.block} pixels wide, and the image only {self.size}"
            yield self.say(Code.OUT_OF_RANGE, message, "lower `cell` or `block`, or raise `size`", at="cell")


@operator
class Lbp(ImageExtractor):
    """The shares of the uniform local binary patterns (Ojala, Pietikäinen and Mäenpää)."""

    op: Literal["lbp"] = "lbp"
    points: Annotated[int, Field(ge=4, le=24)] = option("the number of neighbours on the circle", 8)
    radius: Annotated[int, Field(ge=1, le=32)] = option("the circle's radius, in pixels", 1)
    invariant: bool = option("whether the rotations of a pattern count as one", False)
    grid: Annotated[int, Field(ge=1, le=16)] = option("a histogram for each cell of a grid with so many a side", 1)
    size: Side = option("a longer side is first shrunk to this", 256)


class Words(ImageExtractor):
    """Local descriptors, summed up by a vocabulary that is learned on the training images."""

    words: Annotated[int, Field(ge=2, le=4096)] | None = option("the vocabulary's size: 500, or 32 for `fisher`")
    encoding: Literal["count", "soft", "fisher"] = option(
        "the shares of the nearest words, of the three nearest, or a Fisher vector", "count"
    )
    region: Literal["whole", "foreground", "salient"] = option(
        "`foreground` keeps what is more salient than the mean; `salient` weighs each place by its saliency", "whole"
    )
    size: Side = option("a longer side is first shrunk to this", 128)

    @property
    def word_count(self) -> int:
        return self.words or (32 if self.encoding == "fisher" else 500)


@operator
class HsvWords(Words):
    """A bag of colour words: the hue, saturation and value of each pixel."""

    op: Literal["hsv_words"] = "hsv_words"
    size: Side = option("a longer side is first shrunk to this", 80)


@operator
class PatchWords(Words):
    """A bag of colour patterns: patches of 4 × 4 Lab colours at five scales, each turned to face its gradient."""

    op: Literal["patch_words"] = "patch_words"


@operator
class SiftWords(Words):
    """A bag of SIFT words (Lowe), square-rooted (Arandjelović and Zisserman)."""

    op: Literal["sift_words"] = "sift_words"
    sampling: Literal["dense", "upright", "keypoints"] = option(
        "on a grid at four scales, turned to face the gradient or left upright; or at Lowe's keypoints", "dense"
    )
    channel: Literal["grey", "red_green", "yellow_blue"] = option("the grey levels, or an axis of Lab", "grey")
    size: Side = option("a longer side is first shrunk to this", 320)
