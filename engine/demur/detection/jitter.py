"""Altered copies of training patches, which show an object as a scan will meet it: never quite centred or upright."""

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates

from demur.arrays import Floats
from demur_dsl.operators.scan import Jitter


def jittered(patches: Floats, spec: Jitter, random: np.random.Generator) -> Floats:
    """One copy of each of patches × side × side × channels, whose levels run from 0 to 1."""
    count, side = patches.shape[:2]

    def spread(limit: float) -> Floats:
        return random.uniform(-limit, limit, (count, 1, 1, 1))

    middle = (side - 1) / 2
    down, across = np.indices((side, side, 1))[:2] - middle
    angle, zoom, stretch = np.deg2rad(spread(spec.turn)), np.exp(spread(spec.zoom)), np.exp(spread(spec.zoom / 2))
    mirror = np.where(spread(1) < 0, -1, 1) if spec.mirror else 1
    y = (np.cos(angle) * down + np.sin(angle) * across) * zoom * stretch + spread(spec.shift * side) + middle
    x = (np.cos(angle) * across - np.sin(angle) * down) * zoom / stretch * mirror + spread(spec.shift * side) + middle
    places = np.broadcast_arrays(np.arange(count)[:, None, None, None], y, x)
    copies = np.concatenate(
        [map_coordinates(each, places, order=1, mode="nearest") for each in np.moveaxis(patches, 3, 0)], axis=3
    )
    if not spec.lighting:
        return np.asarray(copies)
    # Interpolation softens every copy, so some are sharpened again, as others are softened further.
    copies += (spread(1) - 0.2) * (gaussian_filter(copies, (0, 1, 1, 0), mode="nearest") - copies)
    light = np.exp((spread(0.3) * down + spread(0.5) * across) / max(middle, 1) + spread(0.3))
    copies = (copies.clip(0, 1) * light) ** np.exp(spread(0.5))
    grain = copies.std(axis=(1, 2, 3), keepdims=True) * spread(0.4) ** 2
    return np.asarray((copies + grain * random.standard_normal(copies.shape)).clip(0, 1))
