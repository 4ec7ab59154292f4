import numpy as np
import pytest

import demur
from demur.wavelets import Networks, basis, beta, dual_frame, frame_bounds, library, normalised, psnr, wavelet_2d


def patches(count, side, seed=0):
    """Smooth, so that networks stop at different sizes."""
    values = np.random.default_rng(seed).normal(size=(count, side, side)).cumsum(axis=1).cumsum(axis=2)
    return 0.5 + values.reshape(count, -1) * np.geomspace(0.001, 0.03, count)[:, None]


def test_beta_peaks_at_one_and_vanishes_outside():
    x = np.linspace(0, 6, 601)
    values = beta(x, p=2, q=6, support=(1, 5))
    assert (x[values.argmax()], values.max()) == pytest.approx((2, 1))
    assert not values[(x <= 1) | (x >= 5)].any()
    assert beta(0.5) == pytest.approx(1.5**3 * 0.5**3)


@pytest.mark.parametrize(("p", "q", "order"), [(3, 3, 1), (3, 3, 2), (4.5, 6, 3)])
def test_a_derivative_is_one_and_has_no_mean(p, q, order):
    x = np.linspace(-1.2, 2.2, 34001)
    values, before = (beta(x, p, q, each, (-1, 2)) for each in (order, order - 1))
    np.testing.assert_allclose(values, np.gradient(before, x), atol=1e-3 * abs(values).max())
    assert abs(values.mean()) < 1e-6 * abs(values).mean()


def test_an_order_that_is_no_wavelet_is_refused():
    with pytest.raises(demur.DemurError, match="below both p and q"):
        beta(0, p=2, q=2, order=2)


@pytest.mark.parametrize("angle", [0, 0.4, 2 * np.pi / 3])
def test_a_turned_wavelet_keeps_its_energy_and_has_no_mean(angle):
    y, x = np.mgrid[-1.5:1.5:301j, -1.5:1.5:301j]
    values = wavelet_2d(x, y, angle)
    assert abs(values.mean()) < 1e-5 * abs(values).mean()
    assert (values**2).sum() == pytest.approx((np.outer(beta(x[0], order=1), beta(x[0], order=1)) ** 2).sum(), 1e-4)


@pytest.mark.parametrize("side", [4, 8, 15])
def test_the_library_is_a_frame_within_its_bounds(side):
    family, signals = library(side), np.random.default_rng(0).normal(size=(200, side * side))
    assert abs(family[1:].sum(axis=1)).max() < 1e-9
    low, high = frame_bounds(family)
    gains = ((signals @ family.T) ** 2).sum(axis=1) / (signals**2).sum(axis=1)
    assert 0 < low <= gains.min() <= gains.max() <= high
    np.testing.assert_allclose(signals @ dual_frame(family).T @ family, signals, atol=1e-9)
    assert frame_bounds(family[1:])[0] == 0, "without the constant no mean can be told"


@pytest.mark.parametrize("nodes", [1, 16, 100, 225])
def test_wavelets_and_their_duals_are_biorthogonal(nodes):
    wavelets = basis(15).wavelets[:nodes]
    np.testing.assert_allclose(dual_frame(wavelets) @ wavelets.T, np.eye(nodes), atol=1e-9)


@pytest.mark.parametrize("goal", [25, 43, 45, 47])
def test_a_network_reaches_its_psnr_with_no_node_to_spare(goal):
    whole, some = basis(15), patches(12, 15)
    networks = Networks.learn(whole, some, goal)
    assert len(set(networks.nodes)) > 3
    for patch, nodes, weights in zip(some, networks.nodes, networks.weights, strict=True):
        own, fewer = whole.wavelets[:nodes], whole.wavelets[: nodes - 1]
        np.testing.assert_allclose(weights[:nodes], dual_frame(own) @ patch, atol=1e-7)
        assert psnr(patch, weights @ whole.wavelets) >= goal > psnr(patch, dual_frame(fewer) @ patch @ fewer)


def test_distances_are_those_of_the_weights():
    whole, windows = basis(8), patches(5, 8, seed=1)
    networks, gram = Networks.learn(whole, patches(9, 8), 40), whole.wavelets @ whole.wavelets.T
    by_function, by_weight = networks.function_squares(windows), networks.weight_squares(windows)
    for row, window in enumerate(windows):
        for column, (nodes, weights) in enumerate(zip(networks.nodes, networks.weights, strict=True)):
            apart = dual_frame(whole.wavelets) @ window - weights
            assert by_function[row, column] == pytest.approx(apart @ gram @ apart)
            apart = dual_frame(whole.wavelets[:nodes]) @ window - weights[:nodes]
            assert by_weight[row, column] == pytest.approx(apart @ apart, rel=1e-5)


def test_normalising_ignores_light_and_survives_a_flat_patch():
    some = np.random.default_rng(0).random((3, 64))
    np.testing.assert_allclose(normalised(some), normalised(some / 2 + 0.3), atol=0.01)
    assert not normalised(np.full((1, 64), 0.5)).any()


def test_coefficients_give_the_patch_back():
    images = np.random.default_rng(0).integers(256, size=(4, 8, 8), dtype=np.uint8)
    for form, family in (("weights", basis(8).wavelets), ("orthonormal", basis(8).orthonormal)):
        values = demur.extract(f"wavelets with window=8, normalise=none, form={form}", images)
        np.testing.assert_allclose(values @ family, images.reshape(4, -1) / 255, atol=1e-6)
    assert demur.extract("wavelets with count=16", [images[0], images[1, :5]]).shape == (2, 16)


def test_rounding_leaves_no_mean_to_be_standardised():
    images = np.random.default_rng(0).integers(256, size=(20, 8, 8), dtype=np.uint8)
    assert not demur.extract("wavelets with window=8", images)[:, 0].any()


@pytest.mark.parametrize("shape", [(19, 19), (9, 30, 3), (5, 12), (4, 4), (130, 20)])
def test_patches_are_resized_as_pixels_are(shape):
    images = np.random.default_rng(0).integers(256, size=(3, *shape), dtype=np.uint8)
    values = demur.extract("wavelets with window=8, normalise=none", images)
    np.testing.assert_allclose(values @ basis(8).orthonormal, demur.extract("pixels with size=8", images), atol=1e-6)
