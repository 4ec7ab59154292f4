"""How far a row is from the training rows. Unlike a belief, a distance can tell that no known class fits."""

import numpy as np

from demur.arrays import Floats, blocks
from demur.evidence.base import Examples
from demur.evidence.neighbours import nearest
from demur.setting import State

_SHRINKAGE = 0.03
_LOCAL_ROWS = 2000
_LOCAL_NEIGHBOURS = 5


def fit_novelty(examples: Examples, method: str) -> State:
    classes = [examples.features[examples.truth == label] for label in np.unique(examples.truth)]
    within = _covariance(np.vstack([rows - rows.mean(axis=0) for rows in classes]))
    if method == "knn":
        whitener = _whitener(_unit(within) + _unit(_covariance(_steps_to_neighbours(classes))))
        return {"whitener": whitener, "known": examples.features @ whitener}
    # A class with few rows for its number of features leans on the pooled covariance.
    size, whiteners = len(within), []
    for rows in classes:
        own = len(rows) / (len(rows) + size)
        whiteners.append(_whitener(own * _covariance(rows - rows.mean(axis=0)) + (1 - own) * within, 1e-3))
    return {"whiteners": np.array(whiteners), "means": np.array([rows.mean(axis=0) for rows in classes])}


def novelty(state: State, features: Floats, k: int) -> Floats:
    if "known" in state:
        return np.asarray(np.sqrt(nearest(state["known"], features @ state["whitener"], k)[1]).mean(axis=1))
    squares = np.full(len(features), np.inf)
    for rows in blocks(len(features), features.shape[1], least=256):
        for mean, whitener in zip(state["means"], state["whiteners"], strict=True):
            gaps = (features[rows] - mean) @ whitener
            np.minimum(squares[rows], np.einsum("ij,ij->i", gaps, gaps), out=squares[rows])
    return np.asarray(np.sqrt(squares))


def _steps_to_neighbours(classes: list[Floats]) -> Floats:
    """Differences between near rows of one class: the directions in which a row can move and stay what it is."""
    stride = sum(map(len, classes)) // _LOCAL_ROWS + 1
    steps = [rows[nearest(rows, rows[::stride], _LOCAL_NEIGHBOURS + 1)[0]] - rows[::stride, None] for rows in classes]
    return np.vstack([each.reshape(-1, each.shape[2]) for each in steps])


def _covariance(deviations: Floats) -> Floats:
    return deviations.T @ deviations / len(deviations)


def _unit(covariance: Floats) -> Floats:
    """Scaled so that the sum of two has a mean variance of 1."""
    return covariance / (2 * float(covariance.diagonal().mean()) or 1)


def _whitener(covariance: Floats, shrinkage: float = _SHRINKAGE) -> Floats:
    variances, axes = np.linalg.eigh(covariance)
    floor = shrinkage * (float(variances.mean()) or 1)
    return np.asarray(axes / np.sqrt((1 - shrinkage) * np.maximum(variances, 0) + floor))
