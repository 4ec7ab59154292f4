"""`features glcm` (Haralick, Shanmugam and Dinstein, "Textural features for image classification")."""

import numpy as np

from demur.arrays import Floats
from demur.data.images import Pixels
from demur.features.greys import GreyViewer, steps_of_grey
from demur.registry import implements
from demur_dsl.operators.textures import Glcm


@implements(Glcm)
class GlcmViewer(GreyViewer[Glcm]):
    @property
    def width(self) -> int:
        return 6

    def describe_greys(self, greys: Pixels) -> Floats:
        from demur.features.cooccurrence import haralick

        spec = self.spec
        self.require_side(greys, spec.distance + 1)
        # As in scikit-image, a diagonal's length is rounded to whole pixels: (1, 1) at distance 2.
        straight, slant = spec.distance, round(spec.distance * 0.5**0.5)
        offsets = np.array([(0, straight), (slant, slant), (straight, 0), (slant, -slant)])
        return haralick(greys, steps_of_grey(greys.dtype, spec.levels, spec.black, spec.white), spec.levels, offsets)
