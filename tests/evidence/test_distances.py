import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist

import demur
from demur.evidence import knn
from demur.evidence.base import Examples
from demur.evidence.neighbours import nearest
from demur.evidence.novelty import fit_novelty, novelty
from tests.evidence.fitting import fitted
from tests.study.samples import blobs, run


@pytest.mark.parametrize("features", [2, 20])
@pytest.mark.parametrize("k", [1, 5, 30, 500])
def test_neighbours_equal_brute_force(features, k):
    known, queries = np.random.default_rng(k).normal(50, size=(2, 200, features))
    places, squares = nearest(known, queries, k)
    every = cdist(queries, known, "sqeuclidean")
    np.testing.assert_allclose(np.sort(squares), np.sort(every)[:, :k])
    np.testing.assert_array_equal(np.sort(places), np.sort(every.argsort()[:, :k]))


@pytest.mark.parametrize("features", [3, 12])
@pytest.mark.parametrize("k", [3, 20])
def test_tied_neighbours_do_not_depend_on_the_batch(features, k):
    known, queries = np.random.default_rng(0).integers(3, size=(2, 100, features)) / 3
    alone = [nearest(known, query[None], k)[0][0] for query in queries]
    np.testing.assert_array_equal(nearest(known, queries, k)[0], alone)


def test_knn_fuses_one_simple_mass_for_each_neighbour():
    frame = blobs(60)
    masses, state = fitted("knn with k=4, scale=none", frame)
    features, truth = frame.drop("label").to_numpy(), np.arange(60) % 3
    squares, sources = cdist(features, features, "sqeuclidean"), []
    for neighbour in squares.argsort()[:, :4].T:
        strength = state["alpha"] * np.exp(-state["gammas"][truth[neighbour]] * squares[np.arange(60), neighbour])
        values = np.column_stack([np.eye(3)[truth[neighbour]] * strength[:, None], 1 - strength])
        sources.append(demur.Masses(values, [*"ABC", "Θ"]))
    expected = demur.combine(sources, rule="dempster")
    for element in "ABCΘ":
        np.testing.assert_allclose(masses.mass(element), expected.mass(element), atol=1e-9)
    np.testing.assert_allclose(masses.conflict, expected.conflict, atol=1e-9)


def test_the_gradient_of_the_knn_loss():
    random = np.random.default_rng(0)
    arguments = (random.integers(3, size=(40, 5)), random.random((40, 5)) * 2, random.integers(3, size=40), 3)
    point = np.r_[0.8, random.normal(size=3)]
    expected = approx_fprime(point, lambda each: knn._loss(each, *arguments)[0])
    np.testing.assert_allclose(knn._loss(point, *arguments)[1], expected, atol=1e-5)


def test_mahalanobis_novelty_nears_the_true_distance():
    random, spreads = np.random.default_rng(0), np.array([1, 0.3])
    examples = Examples(random.normal(size=(8000, 2)) * spreads + [[0, 0], [20, 0]] * 4000, np.arange(8000) % 2, None)
    distances = novelty(fit_novelty(examples, "mahalanobis"), np.array([[3.0, 0], [20, 0.6]]), 1)
    np.testing.assert_allclose(distances, [3, 2], rtol=0.05)


@pytest.mark.parametrize("method", ["knn", "mahalanobis"])
def test_novelty_rejects_its_rate_of_known_rows_and_most_strangers(method):
    policy = f"reject by novelty with rate=10%, method={method} then argmax betP"
    frame = blobs(800, "ABCU", gap=7, features=4)
    metrics = run(f"unknown U\nevidence logistic\npolicy p = {policy}\nstudy folds 2", frame)["p"].metrics
    assert metrics["rejected"].value == pytest.approx(0.1, abs=0.035)
    assert metrics["unknown_rejected"].value > 0.95
