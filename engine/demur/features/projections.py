"""`pca` and `lda`: a centre and a basis, fitted on training rows and applied to any."""

from collections.abc import Callable

import numpy as np

from demur.arrays import Floats, Ints
from demur.features.base import View
from demur.notes import tell
from demur.registry import implementation, implements
from demur.setting import State
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.operators.projections import Lda, Pca, Projection

_NOISE = 1e-10
"""A direction whose spread is this small beside the widest holds only rounding errors."""
_FARTHEST = 1e100


def fit_projection(spec: Projection, view: View, truth: Callable[[], Ints]) -> State:
    features = view.values[view.sound].clip(-_FARTHEST, _FARTHEST)
    if len(features) < 2 or not np.ptp(features, axis=0).any():
        message = f"`{spec.op}` needs training rows that differ, and the {len(features):,} sound ones do not"
        raise PolicyError(spec.say(Code.DATA, message, "add rows, or look at the features before it"))
    centre = features.mean(axis=0)
    basis = implementation(spec)(spec, features - centre, lambda: truth()[view.sound])
    # The sign of a singular vector is arbitrary, and may differ between machines.
    return {"centre": centre, "basis": basis * np.sign(basis[abs(basis).argmax(axis=0), np.arange(basis.shape[1])])}


def project(state: State, view: View) -> View:
    return View((view.values.clip(-_FARTHEST, _FARTHEST) - state["centre"]) @ state["basis"], view.faults)


def _axes(rows: Floats) -> tuple[Floats, Floats]:
    """The sums of squares along the directions that some rows span, from the widest down, and those as columns."""
    _, spreads, directions = np.linalg.svd(rows, full_matrices=False)
    kept = spreads > _NOISE * spreads[0]
    return spreads[kept] ** 2, directions[kept].T


def _first(spec: Projection, directions: Floats, count: int | None) -> Floats:
    if count and count > directions.shape[1]:
        tell(f"`{spec.op} {count}` keeps {directions.shape[1]}, as the training rows give no more directions")
    return directions[:, :count]


@implements(Pca)
def _principal(spec: Pca, centred: Floats, truth: Callable[[], Ints]) -> Floats:
    variances, directions = _axes(centred)
    if isinstance(spec.keep, int):
        return _first(spec, directions, spec.keep)
    return directions[:, : np.searchsorted(variances.cumsum(), spec.keep * variances.sum()) + 1]


@implements(Lda)
def _discriminant(spec: Lda, centred: Floats, truth: Callable[[], Ints]) -> Floats:
    """Whitens the scatter within classes, and takes the principal axes of their means.

    `auto` shrinks it as Ledoit and Wolf do ("A well-conditioned estimator for large-dimensional covariance matrices").
    """
    from sklearn.covariance import ledoit_wolf_shrinkage

    span = _axes(centred)[1]
    rows, (_, owners, counts) = centred @ span, np.unique(truth(), return_inverse=True, return_counts=True)
    means = np.zeros((len(counts), rows.shape[1]))
    np.add.at(means, owners, rows / counts[owners, None])
    within = rows - means[owners]
    if len(counts) < 2 or not abs(within).max() > _NOISE * abs(rows).max():
        message = "`lda` needs two classes or clients, and training rows that differ within one of them"
        raise PolicyError(spec.say(Code.DATA, message, "add rows, or use `pca` alone"))
    shrinkage = ledoit_wolf_shrinkage(within, assume_centered=True) if spec.shrinkage == "auto" else spec.shrinkage
    variances, axes = np.linalg.eigh(within.T @ within / len(rows))
    whitening = axes / np.sqrt(
        np.maximum((1 - shrinkage) * variances + shrinkage * variances.mean(), _NOISE * variances[-1])
    )
    directions = _axes(np.sqrt(counts)[:, None] * means @ whitening)[1][:, : len(counts) - 1]
    return np.asarray(span @ whitening @ _first(spec, directions, spec.keep))
