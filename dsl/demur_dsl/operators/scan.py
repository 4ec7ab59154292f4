"""The `scan` statement: how whole images are searched, what is added to the training rows, and what is tested on."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.base import REQUIRED, Count, OpenShare, Operator, argument, operator, option, slot
from demur_dsl.scope import Scope

Slight = Annotated[float, Field(ge=0, le=0.5)]


class ScanStep(Operator):
    kind = "scan"
    paths = ("path", "boxes")


@operator
class Pyramid(ScanStep):
    """Decides on every window of an image, at every size, and merges the windows of one class into boxes."""

    op: Literal["pyramid"] = "pyramid"
    target: str = slot("for", "the class to find")
    window: Annotated[int, Field(ge=1, le=512)] = option("the side of a window, as that of the patches", REQUIRED)
    step: Count = option("the pixels from one window to the next, on each level", 2)
    scale: Annotated[float, Field(ge=1.02, le=4)] = option("how much smaller each level is than the last", 1.2)
    smallest: Count | None = option("the side of the smallest window, in the image's pixels; by default `window`")
    largest: Count | None = option("the side of the largest; by default as large as fits")
    contrast: Slight = option("a window whose grey levels deviate less than this share of white is passed by", 0.002)
    overlap: OpenShare = option("the intersection over union from which windows are merged", 0.3)
    votes: Annotated[float, Field(ge=0)] = option("the least sum of scores that a box's windows must have", 0.0)
    margin: Annotated[float, Field(ge=0, le=2)] = option("the share of its side that a box gains at each edge", 0.0)

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        if scope.classes and self.target not in scope.classes:
            yield scope.stranger(self, "target", self.target)
        if (smallest := self.smallest or self.window) * 4 < self.window:
            message = "an image is enlarged at most four times"
            yield self.say(Code.OUT_OF_RANGE, message, f"write `smallest={-(-self.window // 4)}`", at="smallest")
        if self.largest and self.largest < smallest:
            message = f"the smallest window is {smallest}, so there is none up to {self.largest}"
            yield self.say(Code.OUT_OF_RANGE, message, "raise `largest`, or lower `smallest`", at="largest")


@operator
class Jitter(ScanStep):
    """Adds altered copies of the training patches of the class to find."""

    op: Literal["jitter"] = "jitter"
    copies: Annotated[int, Field(ge=1, le=100)] = option("the copies of each patch", 8)
    shift: Slight = option("the most that one is moved, as a share of its side", 0.06)
    zoom: Slight = option("the most that it is enlarged or shrunk", 0.1)
    turn: Annotated[float, Field(ge=0, le=180)] = option("the most that it is turned, in degrees", 10.0)
    mirror: bool = option("whether half are mirrored", True)
    lighting: bool = option("whether light, sharpness and grain vary too", True)


@operator
class Mine(ScanStep):
    """Adds windows of images without the class: some at random, then those that a policy gets most wrong."""

    op: Literal["mine"] = "mine"
    path: str = argument("a folder of images in which there is nothing to find")
    by: str | None = slot("by", "the policy whose mistakes are mined, for all to train on; by default the first", None)
    label: str | None = slot("as", "their class, where there are more than two", None)
    rounds: Annotated[int, Field(ge=0, le=20)] = option("how many times it is trained and the images are scanned", 2)
    keep: Annotated[int, Field(ge=1, le=1_000_000)] = option("the windows added at first, and in each round", 5000)

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        if scope.classes and self.label is None and len(scope.classes) > 2:
            yield self.say(Code.AMBIGUOUS, "which class are these windows?", f"say so: `as {scope.classes[-1]}`")
        elif scope.classes and self.label is not None and self.label not in scope.classes:
            yield scope.stranger(self, "label", self.label)


@operator
class Scenes(ScanStep):
    """Tests each policy of a study on whole images, against their true boxes."""

    op: Literal["scenes"] = "scenes"
    path: str = argument("a folder of images")
    boxes: str = option("a table with the columns file, x1, y1, x2, y2 and, if need be, label", REQUIRED)
    iou: OpenShare = option("the intersection over union from which a box has found a true one", 0.5)
