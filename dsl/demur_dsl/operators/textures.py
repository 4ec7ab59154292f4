"""Features of grey levels and texture, and the two detectors that compare them with class means."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.base import operator, option
from demur_dsl.operators.evidence import Learner
from demur_dsl.operators.image_features import ImageExtractor
from demur_dsl.scope import Scope


class Quantising(ImageExtractor):
    black: Annotated[int, Field(ge=0, le=65534)] = option("the lowest grey value, for data in a narrow range", 0)
    white: Annotated[int, Field(ge=1, le=65535)] | None = option(
        "the highest grey value, such as 4095 for 12 bits in a 16-bit file; by default that of the file's depth"
    )

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        if self.white and self.black >= self.white:
            yield self.say(Code.OUT_OF_RANGE, "`black` must be below `white`", "swap them", at="black")


@operator
class Glcm(Quantising):
    """Of the co-occurrence matrix: homogeneity, contrast, entropy, correlation, directivity and uniformity."""

    op: Literal["glcm"] = "glcm"
    distance: Annotated[int, Field(ge=1, le=256)] = option("the pixels between the two of a pair", 2)
    levels: Annotated[int, Field(ge=2, le=4096)] = option("the equal steps from black to white", 256)


@operator
class Histogram(Quantising):
    """The share of the pixels at each step of grey."""

    op: Literal["histogram"] = "histogram"
    bins: Annotated[int, Field(ge=2, le=4096)] = option("the equal steps from black to white", 32)
    root: bool = option("takes square roots, so that distances are Hellinger's", False)


@operator
class Moments(ImageExtractor):
    """The mean, deviation, skewness and kurtosis of the grey levels."""

    op: Literal["moments"] = "moments"
    order: Annotated[int, Field(ge=1, le=4)] = option("how many of them; 1 is the mean alone", 4)


@operator
class Spectrum(ImageExtractor):
    """The logarithm of the mean power in rings of spatial frequency, from coarse to fine."""

    op: Literal["spectrum"] = "spectrum"
    bands: Annotated[int, Field(ge=1, le=256)] = option("the number of rings; at most half the image's side", 8)
    sectors: Annotated[int, Field(ge=1, le=4)] = option("the directions into which each ring is split", 1)


class Detector(Learner):
    """Evidence for the class whose mean is closest."""

    scale: Literal["standard", "none"] = option("whether features are standardised on the training rows", "none")


@operator
class GreyThreshold(Detector):
    """A threshold on one feature, such as the mean grey level, halfway between the class means."""

    op: Literal["threshold"] = "threshold"


@operator
class ClosestHistogram(Detector):
    """The class whose mean histogram is closest by the quadratic criterion, Σ (h − hk)²."""

    op: Literal["closest_histogram"] = "closest_histogram"
