"""From any number of weighted descriptors to one vector, by a vocabulary.

k-means and EM are written out because each round is the encoding's own step, a fixed few rounds are enough, and
the libraries warn of that in ways that threads cannot silence.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Ints, blocks
from demur.setting import State

Singles = NDArray[Any]
"""In single precision, which doubles the speed of the products."""

COMPONENTS = 32
"""The principal components of a descriptor that a Fisher vector describes."""
ROUNDS = 10
_LEAST_VARIANCE = 1.0
"""Descriptors are whole numbers."""


def fit_centres(sample: Singles, count: int) -> State:
    """Lloyd's k-means, from the first descriptors of a shuffled sample."""
    from scipy.sparse import csr_array

    centres, everyone = np.resize(sample, (count, sample.shape[1])), np.arange(len(sample))
    for _ in range(ROUNDS):
        words = nearest_words(centres, sample, 1)[:, 0]
        members = csr_array((np.ones(len(sample), np.float32), (words, everyone)), (count, len(sample)))
        sizes = members.sum(axis=1)[:, None]
        centres = np.where(sizes > 0, members @ sample / np.maximum(sizes, 1), centres)
    return {"centres": centres}


def nearest_words(centres: Singles, descriptors: Singles, count: int) -> Ints:
    """Descriptors × their `count` nearest centres, the nearest first."""
    found, halves = np.empty((len(descriptors), count), np.intp), np.einsum("ij,ij->i", centres, centres) / 2
    for some in blocks(len(descriptors), len(centres), least=256):
        closeness = descriptors[some] @ centres.T
        closeness -= halves
        for rank in range(count):
            found[some, rank] = closeness.argmax(axis=1)
            closeness[np.arange(len(closeness)), found[some, rank]] = -np.inf
    return found


def count_words(state: State, descriptors: Singles, weights: Singles, nearest: int) -> Singles:
    """Shares that sum to 1. A descriptor gives 1/k of a vote to its k-th nearest word."""
    words = nearest_words(state["centres"], descriptors, min(nearest, len(state["centres"])))
    votes = weights[:, None] / np.arange(1, words.shape[1] + 1)
    return np.asarray(np.bincount(words.ravel(), votes.ravel(), len(state["centres"])) / votes.sum(), np.float32)


def fit_mixture(sample: Singles, count: int) -> State:
    """Principal components, and on them Gaussians with diagonal covariances."""
    origin = sample.mean(axis=0, dtype=np.float64).astype(np.float32)
    axes = np.linalg.eigh((sample - origin).T @ (sample - origin))[1][:, ::-1][:, :COMPONENTS].copy()
    points = (sample - origin) @ axes
    means = np.resize(points, (count, points.shape[1])).astype(np.float64)
    mixture = {"priors": np.full((count, 1), 1 / count), "means": means}
    mixture["variances"] = np.full_like(means, points.var(axis=0).mean() + _LEAST_VARIANCE)
    for _ in range(ROUNDS):
        sizes, sums, squares = _moments(mixture, points, np.ones(len(points), np.float32))
        sizes = sizes + 1e-6
        variances = np.maximum(squares / sizes - (sums / sizes) ** 2, 0) + _LEAST_VARIANCE
        mixture = {"priors": sizes / sizes.sum(), "means": sums / sizes, "variances": variances}
    return {"origin": origin, "axes": axes, **mixture}


def fisher_vector(state: State, descriptors: Singles, weights: Singles) -> Singles:
    """The gradients by the means and the deviations, square-rooted and of length 1 (Perronnin, Sánchez and Mensink,
    "Improving the Fisher kernel for large-scale image classification")."""
    sizes, sums, squares = _moments(state, (descriptors - state["origin"]) @ state["axes"], weights)
    means, variances = state["means"], state["variances"]
    by_mean = (sums - sizes * means) / np.sqrt(variances)
    by_deviation = ((squares - 2 * means * sums + sizes * means**2) / variances - sizes) / np.sqrt(2)
    gradient = (np.hstack([by_mean, by_deviation]) / np.sqrt(state["priors"])).ravel()
    return np.asarray(np.sign(gradient) * np.sqrt(abs(gradient) / (abs(gradient).sum() or 1)), np.float32)


def _moments(mixture: State, points: Singles, weights: Singles) -> list[NDArray[Any]]:
    """For each Gaussian, the sums of 1, x and x² over the points, weighted by its share of each."""
    means, variances = mixture["means"], mixture["variances"]
    constants = np.log(mixture["priors"]) - (means**2 / variances + np.log(variances)).sum(axis=1, keepdims=True) / 2
    slopes = np.hstack([constants, means / variances, -0.5 / variances]).astype(np.float32)
    totals = np.zeros(slopes.shape)
    for some in blocks(len(points), max(slopes.shape), least=256):
        powers = np.hstack([np.ones((len(points[some]), 1), np.float32), points[some], points[some] ** 2])
        shares = slopes @ powers.T
        # The floor keeps subnormal numbers, which are slow, out of the product.
        shares = np.exp(np.maximum(shares - shares.max(axis=0), -30))
        totals += (shares * (weights[some] / shares.sum(axis=0))) @ powers
    return np.split(totals, [1, 1 + means.shape[1]], axis=1)
