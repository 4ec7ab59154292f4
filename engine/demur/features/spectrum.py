"""`features spectrum`: the logarithm of the mean power in rings of spatial frequency."""

from functools import lru_cache
from typing import Any

import numpy as np

from demur.arrays import Floats
from demur.data.images import Pixels
from demur.features.greys import GreyViewer
from demur.registry import implements
from demur_dsl.operators.textures import Spectrum

_FLOOR = 1 / (12 * 65535**2)
"""The power of rounding to 16 bits, so that a flat image has a logarithm."""


@implements(Spectrum)
class SpectrumViewer(GreyViewer[Spectrum]):
    @property
    def width(self) -> int:
        return self.spec.bands * self.spec.sectors

    def describe_greys(self, greys: Pixels) -> Floats:
        from scipy.fft import rfft2

        self.require_side(greys, 2 * self.spec.bands * min(self.spec.sectors, 2))
        waves = rfft2(greys / np.iinfo(greys.dtype).max, norm="ortho").reshape(len(greys), -1)
        means = _averaging(*greys.shape[1:], self.spec.bands, self.spec.sectors) @ (waves.real**2 + waves.imag**2).T
        return np.asarray(np.log(means.T + _FLOOR))


@lru_cache(maxsize=4)
def _averaging(height: int, width: int, bands: int, sectors: int) -> Any:
    """Features × the frequencies of a real transform. Ring b ends at (b + 1) / bands of half a cycle a pixel."""
    from scipy.sparse import csr_array

    down, across = np.meshgrid(np.fft.fftfreq(height), np.fft.rfftfreq(width), indexing="ij")
    rings = np.ceil(np.hypot(down, across) * 2 * bands - 1e-9).astype(np.intp) - 1
    turns = np.floor(np.arctan2(down, across) / np.pi * sectors + 0.5 + 1e-9).astype(np.intp) % sectors
    kept = (rings >= 0) & (rings < bands)
    # The transform leaves out the mirror image of every frequency but those of its first and last columns.
    features, weights = (rings * sectors + turns)[kept], np.where(across % 0.5 == 0, 1, 2)[kept]
    shares = weights / np.bincount(features, weights)[features]
    return csr_array((shares, (features, np.flatnonzero(kept))), (bands * sectors, kept.size))
