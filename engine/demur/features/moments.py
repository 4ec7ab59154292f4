"""`features moments`: mean, deviation, skewness and excess kurtosis of the grey levels, from 0 to 1."""

import numpy as np

from demur.arrays import Floats
from demur.data.images import Pixels
from demur.features.greys import GreyViewer
from demur.registry import implements
from demur_dsl.operators.textures import Moments


@implements(Moments)
class MomentViewer(GreyViewer[Moments]):
    @property
    def width(self) -> int:
        return self.spec.order

    def describe_greys(self, greys: Pixels) -> Floats:
        """A flat image has no shape, and gets that of a Gaussian: 0 and 0."""
        pixels, white = greys.reshape(len(greys), -1), np.iinfo(greys.dtype).max
        mean = pixels.mean(axis=1, keepdims=True)
        if self.width == 1:
            return np.asarray(mean / white)
        gaps = pixels - mean
        squares = gaps * gaps
        variance = squares.mean(axis=1)
        third, fourth = (np.einsum("ij,ij->i", squares, each) / pixels.shape[1] for each in (gaps, squares))
        unit = np.where(variance > 0, variance, 1)
        shape = third / unit**1.5, fourth / unit**2 - 3 * (variance > 0)
        return np.column_stack([mean / white, np.sqrt(variance) / white, *shape])[:, : self.width]
