"""Standardises features by the training rows."""

import numpy as np

from demur.arrays import Floats
from demur.setting import State

_FARTHEST = 1e100
"""Squares and sums of features stay finite below this."""


def fit_scaler(features: Floats, standardise: bool = True) -> State:
    if not standardise:
        return {"centre": np.zeros(features.shape[1]), "spread": np.ones(features.shape[1])}
    features = features.clip(-_FARTHEST, _FARTHEST)
    centre, spread = features.mean(axis=0), features.std(axis=0)
    # A constant column has a spread of rounding errors, which must not be blown up.
    return {"centre": centre, "spread": np.where(spread > 1e-13 * abs(centre), spread, 1)}


def scale(state: State, features: Floats) -> Floats:
    with np.errstate(over="ignore"):
        scaled: Floats = np.subtract(features, state["centre"], order="C")
        scaled /= state["spread"]
    return scaled.clip(-_FARTHEST, _FARTHEST, out=scaled)
