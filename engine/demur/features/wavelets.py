"""`features wavelets`: the coefficients of a patch on Beta wavelets."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Floats
from demur.data.images import Pixels, as_grey, as_shares
from demur.features.image_viewer import Described, ImageViewer
from demur.features.resizing import resized
from demur.registry import implements
from demur.wavelets import basis, dual_frame, normalised
from demur_dsl.operators.wavelets import Wavelets

_SMALL = 128


@implements(Wavelets)
class WaveletViewer(ImageViewer[Wavelets]):
    @property
    def width(self) -> int:
        return len(self._analysis)

    @cached_property
    def _analysis(self) -> Floats:
        spec, whole = self.spec, basis(self.spec.window, self.spec.p, self.spec.order)
        lines = dual_frame(whole.wavelets[: spec.count]) if spec.form == "weights" else whole.orthonormal[: spec.count]
        # A normalised patch has no mean. What rounding leaves of it would be standardised into a feature of noise.
        return np.vstack([lines[:1] * (spec.normalise == "none"), lines[1:]])

    def describe(self, image: Pixels) -> NDArray[Any]:
        return np.asarray(self.describe_stack(image[None])[0])

    def describe_stack(self, images: Pixels) -> Described:
        side, greys = self.spec.window, as_shares(as_grey(images) if images.ndim == 4 else images)
        if side <= min(greys.shape[1:]) <= max(greys.shape[1:]) <= _SMALL:
            # Shrinking is linear along each side, so two products do it for all the patches.
            down, across = (resized(np.eye(length), side, length) for length in greys.shape[1:])
            narrow = greys.reshape(-1, greys.shape[2]).astype(np.float64) @ across.T
            squares = down @ narrow.reshape(len(greys), -1, side)
        else:
            squares = np.array([resized(grey, side, side) for grey in greys], np.float64)
        patches = squares.reshape(len(images), -1)
        return (normalised(patches) if self.spec.normalise == "contrast" else patches) @ self._analysis.T
