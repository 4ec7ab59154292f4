import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from skimage import data

import demur
from demur.data.images import counting
from demur.data.images.counting import SquareCounter
from demur.data.images.patches import grid, starts
from demur_dsl.diagnostics import PolicyError
from demur_dsl.errors import InputError
from tests.reference import textures as reference


def tiles(shape=(32, 32)):
    """Noise, a dark one, a photograph, stripes, a flat one, and one that is flat but for a pixel."""
    random, flat = np.random.default_rng(0), np.full(shape, 200)
    speck = flat.copy()
    speck[0, 0] = 0
    drawn = [random.integers(0, 256, shape), random.integers(9, 14, shape), data.gravel()[: shape[0], : shape[1]]]
    return np.array([*drawn, np.indices(shape)[1] % 2 * 255, flat, speck], np.uint8)


@pytest.mark.parametrize(
    ("shape", "distance", "levels"),
    [((32, 32), 2, 256), ((32, 32), 1, 32), ((9, 21), 3, 20), ((6, 6), 5, 2), ((90, 80), 2, 8)],
)
def test_glcm_equals_scikit_image(shape, distance, levels):
    expected = [reference.glcm(tile.astype(int) * levels // 256, distance, levels) for tile in tiles(shape)]
    found = demur.extract(f"glcm with distance={distance}, levels={levels}", tiles(shape))
    assert_allclose(found, expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize(("top", "options", "levels"), [(65536, "", 256), (4096, "with white=4095, levels=512", 512)])
def test_glcm_of_16_bits_equals_scikit_image(top, options, levels):
    deep = np.random.default_rng(1).integers(0, top, (2, 24, 24)).astype(np.uint16)
    expected = [reference.glcm(tile // (top // levels), 2, levels) for tile in deep]
    assert_allclose(demur.extract(f"glcm {options}", deep), expected, rtol=0, atol=1e-9)


def test_black_and_white_spread_the_levels_over_a_narrow_range():
    narrow = tiles().astype(np.uint16) * 4 + 7000
    narrow[tiles() == 0], narrow[tiles() == 255] = 5, 60_000
    for features in ("glcm", "histogram"):
        found = demur.extract(f"{features} with black=7000, white=8023", narrow)
        assert_array_equal(found, demur.extract(features, tiles()))
    with pytest.raises(PolicyError, match="`black` must be below `white`"):
        demur.parse("features glcm with black=9, white=3")


def test_moments_equal_scipy():
    pixels = tiles()[:4].reshape(4, -1) / 255
    expected = [pixels.mean(axis=1), pixels.std(axis=1), stats.skew(pixels, axis=1), stats.kurtosis(pixels, axis=1)]
    for order in (1, 2, 4):
        found = demur.extract(f"moments with order={order}", tiles()[:4])
        assert_allclose(found, np.transpose(expected[:order]), atol=1e-9)


@pytest.mark.parametrize(("shape", "bands"), [((32, 32), 16), ((17, 23), 8), ((20, 9), 3)])
def test_spectrum_equals_the_whole_transform(shape, bands):
    found = np.exp(demur.extract(f"spectrum with bands={bands}", tiles(shape)))
    assert_allclose(found, [reference.spectrum(tile, bands) for tile in tiles(shape)], atol=1e-10)


def test_each_sector_of_the_spectrum_finds_its_direction():
    y, x = np.indices((32, 32))
    waves = [np.cos(2 * np.pi * (down * y + across * x) / 32) for down, across in ((0, 7), (5, 5), (7, 0), (-5, 5))]
    found = demur.extract("spectrum with bands=4, sectors=4", 0.5 + np.array(waves) / 3)
    assert found.argmax(axis=1).tolist() == [4, 5, 6, 7]


def test_histogram_equals_numpy():
    expected = np.array([np.histogram(tile, 16, (0, 256))[0] / tile.size for tile in tiles()])
    assert_array_equal(demur.extract("histogram with bins=16", tiles()), expected)
    assert_array_equal(demur.extract("histogram with bins=16, root=true", tiles()), np.sqrt(expected))


@pytest.mark.parametrize("features", ["glcm", "moments", "spectrum with sectors=4", "histogram"])
def test_depth_colour_and_neighbours_change_nothing_and_a_flat_tile_is_finite(features):
    expected = demur.extract(features, tiles())
    assert np.isfinite(expected).all()
    for same in (tiles().astype(np.uint16) * 257, np.repeat(tiles()[..., None], 3, axis=3), list(tiles())):
        assert_allclose(demur.extract(features, same), expected, atol=1e-6)


@pytest.mark.parametrize("features", ["glcm with distance=4", "spectrum"])
def test_a_tile_too_small_for_its_features_is_named(features):
    with pytest.raises(InputError, match="image 1: at 4 × 4 it is too small"):
        demur.extract(features, [tiles()[0], tiles((4, 4))[0]])


@pytest.mark.parametrize(("size", "step", "slides"), [(8, 1, True), (21, 3, True), (8, 8, False), (5, 7, False)])
def test_sliding_histograms_equal_counting_each_square_in_any_order_of_strips(size, step, slides):
    random = np.random.default_rng(size)
    image, bin_of = random.integers(0, 256, (70, 90), np.uint8), np.arange(256, dtype=np.uint16) // 16
    counter, corners = SquareCounter(image, bin_of, 16, size), grid(starts(70, size, step), starts(90, size, step))
    runs = np.array_split(np.arange(len(corners[0])), 5)
    for run in [*runs, *runs[::-1], runs[3], runs[0], runs[2][::-1]]:
        tops, lefts = (each[run] for each in corners)
        assert counter.slides(tops) == slides
        assert_array_equal(counter.count(tops, lefts), reference.histograms(image // 16, tops, lefts, size, 16))


@pytest.mark.parametrize("size", [8, 64])
def test_a_map_slides_one_band_down_the_image_whatever_the_window(size, calls):
    """Every strip takes over the band where the last one left it, so no line is counted twice."""
    text = f"data builtin textures then tiles {size}\nfeatures histogram\nevidence closest_histogram\n"
    model = demur.fit(text + "policy plain = argmax betP")
    slid, direct = calls(counting, "_sliding"), calls(counting, "_directly")
    model.apply(np.tile(data.gravel(), 20)[: size + 3], step=1)
    assert [(start, tops[0], tops[-1]) for _, _, tops, _, _, start, _, _ in slid] == [
        (-size, 0, 0),
        *((line - 1, line, line) for line in (1, 2, 3)),
    ]
    assert not direct
