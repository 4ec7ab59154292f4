import numpy as np
import pytest
from PIL import Image
from skimage.feature import hog

import demur

RANDOM = np.random.default_rng(0)
GREYS = RANDOM.integers(0, 256, (5, 32, 32), np.uint8)
KINDS = ["pixels", "hog", "lbp", *(f"{kind}_words with words=4" for kind in ("hsv", "patch", "sift"))]


def test_pixels_are_means_of_areas_in_any_depth():
    means = GREYS.reshape(5, 8, 4, 8, 4).mean(axis=(2, 4)).reshape(5, -1) / 255
    assert demur.extract("pixels with size=8", GREYS) == pytest.approx(means, abs=1e-6)
    assert demur.extract("pixels", GREYS.astype(np.uint16)) == pytest.approx(GREYS.reshape(5, -1) / 65535)


@pytest.mark.parametrize(("cell", "block", "orientations"), [(8, 2, 9), (5, 3, 4), (32, 1, 12)])
def test_hog_equals_scikit_images(cell, block, orientations):
    expected = [hog(np.float64(each / np.float32(255)), orientations, (cell, cell), (block, block)) for each in GREYS]
    found = demur.extract(f"hog with size=32, cell={cell}, block={block}, orientations={orientations}", GREYS)
    assert found == pytest.approx(np.array(expected), abs=1e-6)


def test_lbp_counts_the_brighter_neighbours_cell_by_cell():
    image, expected = RANDOM.permutation(100).reshape(10, 10).astype(np.uint8), np.zeros((2, 2, 6))
    for y, x in np.ndindex(8, 8):
        bits = [image[y + 1 + dy, x + 1 + dx] >= image[y + 1, x + 1] for dy, dx in [(0, 1), (-1, 0), (0, -1), (1, 0)]]
        uniform = np.count_nonzero(bits != np.roll(bits, 1)) <= 2
        expected[y // 4, x // 4, sum(bits) if uniform else 5] += 1 / 64
    assert demur.extract("lbp with points=4, invariant=true, grid=2", [image])[0] == pytest.approx(expected.ravel())


@pytest.mark.parametrize("features", KINDS)
def test_arrays_lists_and_files_agree_and_a_row_stands_alone(features, striped, tmp_path):
    images, paths = striped(3, 1)[0], [tmp_path / f"{number}.png" for number in range(3)]
    for image, path in zip(images, paths, strict=True):
        Image.fromarray(image).save(path)
    expected = demur.extract(features, images)
    assert np.array_equal(demur.extract(features, list(images)), expected)
    assert np.array_equal(demur.extract(features, paths, train=images), expected)
    assert np.array_equal(demur.extract(features, images[1:2], train=images), expected[1:2])


@pytest.mark.parametrize("features", ["pixels", "hog", "hsv_words", "patch_words with encoding=fisher, region=salient"])
def test_odd_images_give_finite_features(features):
    odd = [np.zeros((1, 1)), np.full((64, 64), 7, np.uint8), GREYS[0, :1], GREYS.reshape(-1, 2).astype(np.uint16) * 9]
    assert np.isfinite(demur.extract(features, odd)).all()


@pytest.mark.parametrize(
    ("features", "images", "message"),
    [
        ("hgo", GREYS, "did you mean `hog`"),
        ("hog with size=8", GREYS, "a block is 16 pixels wide"),
        ("columns", GREYS, "features of images"),
        (GREYS, "hog", "the features come first"),
        ("hog", GREYS[0], r"not of shape \(32, 32\)"),
        ("hog", [], "there are no images"),
        ("hog", ["absent.png"], "absent.png: it cannot be read"),
        ("hog", np.array([[[0.5]], [[np.nan]]]), r"images\[1\]: some of its pixels are NaN"),
        ("lbp", [GREYS[0], GREYS[0, :2]], "image 1: at 32 × 2 it is too small"),
        ("sift_words", [np.zeros((64, 64))], "no training image to learn its words from; image 0: it is flat"),
    ],
)
def test_bad_input_says_where_and_why(features, images, message):
    with pytest.raises(demur.DemurError, match=message):
        demur.extract(features, images)
