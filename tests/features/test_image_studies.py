import numpy as np
import pytest
from PIL import Image

import demur
from demur.features import regions
from demur.features.pixels import PixelViewer
from demur.features.words import WordViewer


@pytest.fixture
def study(tmp_path):
    def run(text, images, labels):
        np.savez(tmp_path / "a.npz", images=images, labels=labels)
        return demur.run(f'data images "a.npz"\n{text}\n', data_dir=tmp_path)

    return run


def accuracy(comparison, policy):
    return comparison.to_dict()["policies"][policy]["metrics"]["mean_class_accuracy"]["value"]


def test_102_classes_run(study, striped):
    text = """features colour = pixels with size=1
features shape = hsv_words with words=100, encoding=soft
evidence first = knn using colour with k=1
evidence both = svm using colour + shape with kernel=chi2, C=10
policy cascade = trisect classes by recall using first with α=0.9 then argmax betP using both
study holdout with train=3, test=1"""
    assert accuracy(study(text, *striped(102, 4, 4)), "cascade") > 0.6


def test_on_random_labels_only_the_oracle_beats_chance(study, striped):
    images, labels = striped(6, 60, 8)
    text = """features coarse = pixels with size=2
features fine = lbp
evidence first = svm using coarse
evidence both = svm using coarse + fine with kernel=chi2
policy cascade = trisect classes by recall using first with α=0.2, β=0.1 then argmax betP using both
policy oracle = trisect classes by recall using first with α=0.2, β=0.1, route=truth then argmax betP using both
study holdout with train=15"""
    comparison = study(text, images, np.random.default_rng(0).permutation(labels))
    margin = 3 * np.sqrt(1 / 6 * 5 / 6 / 270)
    assert accuracy(comparison, "cascade") == pytest.approx(1 / 6, abs=margin)
    assert accuracy(comparison, "oracle") > 1 / 6 + margin


def test_an_image_is_described_once_for_all_folds_and_policies(study, striped, calls):
    described, coloured = calls(PixelViewer, "describe"), calls(regions, "hsv_pixels")
    text = """features grey = pixels with size=4
features colour = hsv_words with words=4
evidence logistic using grey + colour
policy plain = argmax betP
policy wary = reject by betP with rate=10% then argmax betP
study folds 2"""
    study(text, *striped(2, 10, 8))
    assert (len(described), len(coloured)) == (20, 20)


def test_settled_rows_are_never_described(study, striped, calls):
    described = calls(regions, "sift")
    text = """features colour = hsv_words with words=4
features shape = sift_words with words=4
evidence first = logistic using colour
evidence second = logistic using shape
policy cascade = trisect by betP using first with α=0.6 then argmax betP using second
study holdout with train=5, test=5"""
    assert accuracy(study(text, *striped(2, 10)), "cascade") == 1
    assert len(described) <= 10


def test_a_vocabulary_sees_no_test_image(study, striped, calls):
    learned = calls(WordViewer, "_learn")
    comparison = study("features hsv_words with words=4\npolicy p = argmax betP\nstudy holdout 3", *striped(2, 8, 8))
    ((_, training),) = learned
    assert sorted([*training.rows, *comparison.decisions()["row"]]) == list(range(16))


@pytest.mark.parametrize("sampling", ["dense", "keypoints"])
def test_sift_names_a_flat_image_and_a_tiny_one_and_goes_on(tmp_path, sampling):
    blobs = np.random.default_rng(0).integers(0, 256, (8, 8, 8), np.uint8).repeat(5, axis=1).repeat(5, axis=2)
    images = {f"{number % 2}/{number}": image for number, image in enumerate(blobs)}
    for name, image in {**images, "0/flat": np.full((64, 64), 90, np.uint8), "1/tiny": blobs[0, 3:7, 3:7]}.items():
        (tmp_path / "d" / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(tmp_path / "d" / f"{name}.png")
    text = f'data images "d"\nfeatures sift_words with words=4, sampling={sampling}\npolicy p = argmax betP\n'
    with pytest.warns(demur.DemurWarning, match="(flat|tiny).png: .*; this row is invalid"):
        decisions = demur.run(f"{text}study folds 2\n", data_dir=tmp_path).decisions()
    reasons = dict(decisions.filter(outcome="invalid").select("id", "reason").iter_rows())
    assert reasons.keys() == {"0/flat.png", "1/tiny.png"}
    assert "flat.png: it is flat" in reasons["0/flat.png"]
    assert "tiny.png: at 4 × 4 it is too small" in reasons["1/tiny.png"]


@pytest.mark.parametrize("encoding", ["count", "fisher"])
def test_a_saved_model_holds_its_vocabulary(striped, tmp_path, encoding):
    images, labels = striped(2, 5)
    np.savez(tmp_path / "a.npz", images=images, labels=labels)
    text = f'data images "a.npz"\nfeatures patch_words with words=4, encoding={encoding}\npolicy p = argmax betP\n'
    model = demur.fit(text, data_dir=tmp_path)
    model.save(tmp_path / "m.demur")
    saved, loaded = (each.fitted.models["features patch_words"] for each in (model, demur.load(tmp_path / "m.demur")))
    np.testing.assert_equal(dict(loaded), saved)
