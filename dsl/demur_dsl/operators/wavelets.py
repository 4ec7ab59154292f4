"""Beta wavelets, as features and as evidence."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.base import Operator, operator, option
from demur_dsl.operators.data import Extractor
from demur_dsl.operators.evidence import Learner
from demur_dsl.operators.image_features import ImageExtractor, Pixels
from demur_dsl.scope import Scope

_WIDEST_FOR_WEIGHTS = 16


class OnWavelets(Operator):
    window: Annotated[int, Field(ge=2, le=32)] = option("the side of the square that a patch is resized to", 15)
    p: Annotated[float, Field(gt=1, le=10)] = option("both powers of the Beta function", 3.0)
    order: Annotated[int, Field(ge=1, le=3)] = option("the derivative that is the wavelet; below `p`", 1)
    normalise: Literal["contrast", "none"] = option("whether patches get one mean and one contrast", "contrast")

    def check_basis(self, weights_at: str | None) -> Iterable[Diagnostic]:
        if self.order >= self.p:
            message = f"derivative {self.order} of a Beta function is a wavelet only if `p` is above {self.order}"
            yield self.say(Code.OUT_OF_RANGE, message, "raise `p`, or lower `order`", at="order")
        if weights_at and self.window > _WIDEST_FOR_WEIGHTS:
            message = f"past `window={_WIDEST_FOR_WEIGHTS}` the wavelets are so nearly dependent that weights are noise"
            yield self.say(Code.OUT_OF_RANGE, message, f"lower `window`, or leave out `{weights_at}`", at=weights_at)


@operator
class Wavelets(OnWavelets, ImageExtractor):
    """The coefficients of the image on Beta wavelets, from coarse to fine."""

    op: Literal["wavelets"] = "wavelets"
    count: Annotated[int, Field(ge=1)] | None = option("how many of the first wavelets; by default one for each pixel")
    form: Literal["orthonormal", "weights"] = option(
        "`orthonormal` keeps the distances between patches; `weights` are those of the dual frame", "orthonormal"
    )

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        yield from self.check_basis("form" if self.form == "weights" else None)
        if self.count and self.count > self.window**2:
            message = f"a window of {self.window} has only {self.window**2} wavelets"
            yield self.say(Code.OUT_OF_RANGE, message, "lower `count`, or raise `window`", at="count")


@operator
class WaveletNetwork(OnWavelets, Learner):
    """A Beta wavelet network for each training patch; the nearest of each class are compared."""

    op: Literal["wavelet_network"] = "wavelet_network"
    scale: Literal["none"] = option("grey levels are never standardised one by one", "none")
    psnr: Annotated[float, Field(gt=0, le=100)] = option("the decibels at which a network stops growing", 45.0)
    distance: Literal["function", "weights"] = option(
        "between what two networks draw, or between their plain weights", "function"
    )
    patches: Annotated[int, Field(ge=2)] | None = option(
        "how many patches get a network, evenly by class; by default all"
    )

    @property
    def own_view(self) -> Extractor:
        return Pixels(size=self.window)

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        return self.check_basis("distance" if self.distance == "weights" else None)
