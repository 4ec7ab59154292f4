"""The wavelets that may join a network."""

import numpy as np

from demur.arrays import Floats
from demur.wavelets.beta import wavelet_2d

_ANGLES = np.deg2rad([0, 120, 240])


def library(side: int, p: float = 3, order: int = 1) -> Floats:
    """Candidates × the pixels of a square, each of length 1, from coarse to fine.

    A constant comes first, as no sum of wavelets has a mean. Then come 1, 4, 16, ... positions in three directions,
    until they are as close as the pixels. A wavelet reaches the centres of its neighbours.
    """
    y, x = (np.indices((side, side)).reshape(2, -1) + 0.5) / side
    scales = []
    for count in (2**scale for scale in range((side - 1).bit_length() + 1)):
        down, across = np.indices((count, count)).reshape(2, -1, 1) + 0.5
        turned = [wavelet_2d(x * count - across, y * count - down, angle, p, order) for angle in _ANGLES]
        scales.append(np.stack(turned, axis=1).reshape(-1, side * side))
    wavelets = np.vstack(scales)
    # Sampling and the square's edge leave a mean, which is the constant's to carry.
    wavelets -= wavelets.mean(axis=1, keepdims=True)
    candidates = np.vstack([np.ones(side * side), wavelets])
    lengths = np.linalg.norm(candidates, axis=1)
    return np.asarray(candidates[lengths > 1e-9] / lengths[lengths > 1e-9, None])
