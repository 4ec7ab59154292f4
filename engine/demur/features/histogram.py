"""`features histogram`: the share of the pixels at each step of grey."""

from typing import TYPE_CHECKING

import numpy as np

from demur.arrays import Floats, Ints
from demur.data.dataset import Sample
from demur.data.images import Images, Pixels, Unusable, as_grey
from demur.data.images.patches import Patches
from demur.data.images.sources import attempt
from demur.features.greys import GreyViewer, steps_of_grey
from demur.features.image_viewer import Described
from demur.registry import implements
from demur_dsl.operators.textures import Histogram

if TYPE_CHECKING:
    from demur.data.images.counting import SquareCounter

_RUN_COUNTS = 1 << 20


@implements(Histogram)
class HistogramViewer(GreyViewer[Histogram]):
    @property
    def width(self) -> int:
        return self.spec.bins

    def describe_greys(self, greys: Pixels) -> Floats:
        from demur.data.images.counting import count_images

        bin_of = steps_of_grey(greys.dtype, self.width, self.spec.black, self.spec.white)
        return self._shares(count_images(greys, bin_of, self.width), greys[0].size)

    def images_of(self, sample: Sample) -> Images:
        images = super().images_of(sample)
        return images.in_runs_of(_RUN_COUNTS // self.width) if isinstance(images, Patches) else images

    def described(self, images: Images, run: Ints) -> Described:
        """Squares are counted where they lie in their image, so that those that overlap share the work."""
        if not isinstance(images, Patches):
            return super().described(images, run)
        settings = self.spec.bins, self.spec.black, self.spec.white, images.size
        if isinstance(counter := attempt(lambda row: images.derived(row, _counter, *settings), run[0]), Unusable):
            return [counter] * len(run)
        return self._shares(counter.count(images.tops[run], images.lefts[run]), images.size**2)

    def _shares(self, counts: Ints, pixels: int) -> Floats:
        shares = counts / pixels
        return np.sqrt(shares, out=shares) if self.spec.root else shares


def _counter(image: Pixels, bins: int, black: int, white: int | None, size: int) -> "SquareCounter":
    from demur.data.images.counting import SquareCounter

    return SquareCounter(as_grey(image), steps_of_grey(image.dtype, bins, black, white), bins, size)
