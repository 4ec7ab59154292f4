"""`features lbp` (Ojala, Pietikäinen and Mäenpää, "Multiresolution gray-scale and rotation invariant texture
classification with local binary patterns")."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.data.images import Pixels, Unusable, as_grey
from demur.features.image_viewer import ImageViewer
from demur.features.resizing import at_most
from demur.registry import implements
from demur_dsl.operators.image_features import Lbp


@implements(Lbp)
class LbpViewer(ImageViewer[Lbp]):
    revision = 1

    @property
    def width(self) -> int:
        return self.spec.grid**2 * self._patterns

    @property
    def _patterns(self) -> int:
        points = self.spec.points
        return points + 2 if self.spec.invariant else points * (points - 1) + 3

    def describe(self, image: Pixels) -> NDArray[Any]:
        from skimage.feature import local_binary_pattern

        spec, grey = self.spec, at_most(as_grey(image), self.spec.size)
        if min(grey.shape) < (least := 2 * spec.radius + spec.grid):
            raise Unusable(f"at {grey.shape[1]} × {grey.shape[0]} it is too small for `lbp`: {least} a side at least")
        codes = local_binary_pattern(grey, spec.points, spec.radius, "uniform" if spec.invariant else "nri_uniform")
        # The circles of the outer pixels leave the image.
        codes = codes[spec.radius : -spec.radius, spec.radius : -spec.radius].astype(np.intp)
        down, across = (np.arange(side) * spec.grid // side for side in codes.shape)
        cells = down[:, None] * spec.grid + across
        return np.asarray(np.bincount((cells * self._patterns + codes).ravel(), minlength=self.width) / codes.size)
