"""`features hog` (Dalal and Triggs, "Histograms of oriented gradients for human detection")."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Floats, blocks
from demur.data.images import Pixels, as_grey, as_shares
from demur.features.image_viewer import Described, ImageViewer
from demur.features.resizing import resized
from demur.registry import implements
from demur_dsl.operators.image_features import Hog


@implements(Hog)
class HogViewer(ImageViewer[Hog]):
    """The values of `skimage.feature.hog` with L2-Hys, for a whole stack at once and with no loop over the blocks."""

    @property
    def width(self) -> int:
        spec = self.spec
        return ((spec.size // spec.cell - spec.block + 1) * spec.block) ** 2 * spec.orientations

    def describe(self, image: Pixels) -> NDArray[Any]:
        return np.asarray(self.describe_stack(image[None])[0])

    def describe_stack(self, images: Pixels) -> Described:
        size, block = self.spec.size, self.spec.block
        parts = []
        for some in blocks(len(images), max(size * size, self.width), least=1):
            squares = np.array([resized(as_shares(as_grey(image)), size, size) for image in images[some]], np.float64)
            windows = np.lib.stride_tricks.sliding_window_view(self._cells(squares), (block, block), axis=(1, 2))
            values = np.moveaxis(windows, 3, -1).reshape(len(squares), -1, block * block * self.spec.orientations)
            parts.append(_unit(np.minimum(_unit(values), 0.2)).reshape(len(squares), -1))
        return np.vstack(parts)

    def _cells(self, squares: Floats) -> Floats:
        """Images × cells × cells × orientations."""
        cell, bins, count = self.spec.cell, self.spec.orientations, self.spec.size // self.spec.cell
        gradients = np.zeros((2, *squares.shape))
        gradients[0, :, 1:-1] = squares[:, 2:] - squares[:, :-2]
        gradients[1, :, :, 1:-1] = squares[:, :, 2:] - squares[:, :, :-2]
        down, across = gradients[..., : count * cell, : count * cell]
        orientation = (np.rad2deg(np.arctan2(down, across)) % 180 * bins / 180).astype(np.intp) % bins
        line = np.arange(count * cell) // cell
        cells = (np.arange(len(squares))[:, None, None] * count + line[:, None]) * count + line
        strength = np.sqrt(down * down + across * across) / cell**2
        sums = np.bincount((cells * bins + orientation).ravel(), strength.ravel(), len(squares) * count**2 * bins)
        return sums.reshape(-1, count, count, bins).astype(np.float64, copy=False)


def _unit(values: Floats) -> Floats:
    return np.asarray(values / np.sqrt(np.einsum("...i,...i", values, values) + 1e-10)[..., None])
