"""`features gradients`: rectified gradients pooled in cells, after Tola, Lepetit and Fua ("DAISY: an efficient dense
descriptor applied to wide-baseline stereo"). No cell looks outside its window, so windows can share them exactly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Floats, Ints
from demur.data.images import Pixels, as_grey, as_shares
from demur.features.image_viewer import ImageViewer
from demur.features.resizing import resized
from demur.registry import implements
from demur_dsl.operators.gradients import Gradients

_CORNER = np.zeros(1, np.intp)


@implements(Gradients)
class GradientViewer(ImageViewer[Gradients]):
    @property
    def width(self) -> int:
        return self._cells**2 * self.spec.orientations

    @property
    def _cells(self) -> int:
        return (self.spec.size - 1) // self.spec.cell - 1

    def describe(self, image: Pixels) -> NDArray[Any]:
        square = resized(as_shares(as_grey(image)), self.spec.size, self.spec.size)
        return np.asarray(self.sliced(self.map_of(square), _CORNER, _CORNER)[0])

    def can_share(self, window: int, step: int) -> bool:
        return window == self.spec.size and step % self.spec.cell == 0

    def map_of(self, shares: NDArray[np.float32]) -> NDArray[np.float32]:
        from demur.features.gradient_kernels import cell_map

        return cell_map(np.ascontiguousarray(shares), self.spec.cell, self.spec.orientations)

    def sliced(self, cells: NDArray[np.float32], tops: Ints, lefts: Ints) -> Floats:
        """The features of the windows whose corners are at these pixels of a map's image."""
        from demur.features.gradient_kernels import sliced

        return sliced(cells, *self._places(tops, lefts), self._cells, self.width // self._cells)

    def projected(self, cells: NDArray[np.float32], tops: Ints, lefts: Ints, slopes: Floats) -> Floats:
        """Those features times some `slopes`, in single precision."""
        from demur.features.gradient_kernels import projected

        return projected(cells, *self._places(tops, lefts), slopes.astype(np.float32).reshape(self._cells, -1))

    def _places(self, tops: Ints, lefts: Ints) -> tuple[Ints, Ints]:
        return tops // self.spec.cell, lefts // self.spec.cell * self.spec.orientations
