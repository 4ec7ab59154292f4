"""The view that is made for scans."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.base import operator, option
from demur_dsl.operators.image_features import ImageExtractor
from demur_dsl.scope import Scope


@operator
class Gradients(ImageExtractor):
    """The strength of edges by place and direction. The windows of a scan share one map of them."""

    op: Literal["gradients"] = "gradients"
    size: Annotated[int, Field(ge=3, le=256)] = option("the side of the square that the image is resized to", 19)
    cell: Annotated[int, Field(ge=1, le=64)] = option("the pixels from one cell to the next; it covers twice that", 2)
    orientations: Annotated[int, Field(ge=4, le=32)] = option("the directions, around the whole circle", 8)

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        if self.size <= 2 * self.cell:
            message = f"a square of {self.size} holds no cell, which takes {2 * self.cell + 1} pixels"
            yield self.say(Code.OUT_OF_RANGE, message, "lower `cell`, or raise `size`", at="cell")
