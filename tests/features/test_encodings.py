import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import norm
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

from demur.features.encodings import ROUNDS, count_words, fisher_vector, fit_centres, fit_mixture

RANDOM = np.random.default_rng(0)
SAMPLE = (RANDOM.uniform(50, 200, (5, 6))[np.arange(3000) % 5] + RANDOM.normal(0, 25, (3000, 6))).astype(np.float32)
WEIGHTS = RANDOM.uniform(1, 255, 3000).astype(np.float32)


def test_centres_are_those_of_k_means():
    expected = KMeans(5, init=SAMPLE[:5], max_iter=ROUNDS, tol=0).fit(SAMPLE).cluster_centers_
    assert fit_centres(SAMPLE, 5)["centres"] == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("nearest", [1, 3])
def test_words_are_counted_by_rank_and_weight(nearest):
    centres, expected = SAMPLE[:40] + 0.5, np.zeros(40)
    for distances, weight in zip(cdist(SAMPLE, centres), WEIGHTS, strict=True):
        expected[distances.argsort()[:nearest]] += weight / np.arange(1, nearest + 1)
    found = count_words({"centres": centres}, SAMPLE, WEIGHTS, nearest)
    assert found == pytest.approx(expected / expected.sum(), abs=1e-6)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_mixture_is_that_of_em():
    state = fit_mixture(SAMPLE, 5)
    points = np.float64((SAMPLE - state["origin"]) @ state["axes"])
    assert np.cov(points.T) == pytest.approx(np.diag(np.linalg.eigvalsh(np.cov(SAMPLE.T))[::-1]), abs=0.1)
    start = {"weights_init": np.full(5, 0.2), "means_init": points[:5]}
    start["precisions_init"] = np.full((5, 6), 1 / (points.var(axis=0).mean() + 1))
    expected = GaussianMixture(5, covariance_type="diag", reg_covar=1, max_iter=ROUNDS, tol=0, **start).fit(points)
    assert state["priors"].ravel() == pytest.approx(expected.weights_, abs=1e-4)
    assert state["means"] == pytest.approx(expected.means_, abs=0.01)
    assert state["variances"] == pytest.approx(expected.covariances_, rel=1e-3)


def test_a_fisher_vector_follows_its_definition():
    state, total = fit_mixture(SAMPLE, 5), np.zeros((5, 12))
    deviations = np.sqrt(state["variances"])
    for descriptor, weight in zip(SAMPLE[:200], WEIGHTS, strict=False):
        point = (descriptor - state["origin"]) @ state["axes"]
        joint = state["priors"] * norm.pdf(point, state["means"], deviations).prod(axis=1, keepdims=True)
        z = (point - state["means"]) / deviations
        total += weight * joint / joint.sum() * np.hstack([z, (z**2 - 1) / np.sqrt(2)]) / np.sqrt(state["priors"])
    rooted = (np.sign(total) * np.sqrt(abs(total))).ravel()
    assert fisher_vector(state, SAMPLE[:200], WEIGHTS[:200]) == pytest.approx(rooted / np.linalg.norm(rooted), abs=1e-4)
