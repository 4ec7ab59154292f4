"""What may follow images in a `data` statement: each image is cut into squares, and each square is a row."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.base import Count, Element, Operator, argument, operator, option
from demur_dsl.operators.data import Images, Loader
from demur_dsl.scope import Scope

Side = Annotated[int, Field(ge=1, le=4096)]


class Cutter(Operator):
    kind = "data"
    size: Side = argument("the side of a square, in pixels")

    @property
    def stride(self) -> int:
        """From one square to the next, where a whole image is mapped."""
        return self.size

    def check_after(self, loader: Loader) -> Iterable[Diagnostic]:
        if not loader.gives_images:
            message = f"`{self.op}` cuts up images, and these rows are none"
            yield self.say(Code.MISPLACED, message, "write it after `images` or `builtin textures`")


@operator
class Tiles(Cutter):
    """After `images ... then`: a grid of tiles, labelled by their image, its mask or its boxes."""

    op: Literal["tiles"] = "tiles"
    step: Side | None = option("the pixels from one tile to the next; by default its side")
    trace: Annotated[float, Field(ge=0, lt=0.5)] = option(
        "a label that covers no more than this share of a tile does not make it mixed", 0.0
    )
    block: Count | None = option("keeps squares of this side in one fold, in place of whole images")
    join: tuple[Element, ...] = option("pairs such as `[A&B]`: tests on tiles joined from halves of two test tiles", ())
    joins: Annotated[int, Field(ge=1, le=100_000)] = option("how many tiles are joined for each pair", 300)

    @property
    def stride(self) -> int:
        return self.step or self.size

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        if self.block and self.block < self.size:
            message = f"a block of {self.block} pixels holds no tile of {self.size}"
            yield self.say(Code.OUT_OF_RANGE, message, "make it several tiles wide", at="block")
        if any(len(pair) != 1 or len(set(pair[0])) != 2 for pair in self.join):
            yield self.say(Code.WRONG_TYPE, "a tile is joined from two labels", "as in `join=[A&B, B&C]`", at="join")
        if self.written("joins") and not self.join:
            yield self.say(Code.MISPLACED, "`joins` has no effect without `join`", "leave it out", at="joins")


@operator
class Windows(Cutter):
    """After `images ... then`: a window centred on each box, and windows of `background` that touch no box."""

    op: Literal["windows"] = "windows"
    background: Annotated[int, Field(ge=0, le=100_000)] = option("the background windows drawn from each image", 10)

    @property
    def stride(self) -> int:
        return max(self.size // 4, 1)

    def check_after(self, loader: Loader) -> Iterable[Diagnostic]:
        if not (isinstance(loader, Images) and loader.boxes):
            hint = 'write it after `images "folder" with boxes="boxes.csv"`'
            yield self.say(Code.MISSING, "`windows` are centred on boxes, and there are none", hint)
