"""The two detectors of grey levels, against their closed forms on Gaussian pixels."""

import numpy as np
import pytest
from scipy import stats

import demur
from demur_dsl.diagnostics import PolicyError

SIGMA, GAP = 16, 16
DETECTORS = """
classes target, background
features grey = moments with order=1
features shares = histogram with bins=64
evidence level = threshold using grey
evidence closest = closest_histogram using shares
policy threshold = argmax betP using level
policy histogram = argmax betP using closest
study holdout 50%
"""


def draw(rows, side, gap=GAP, sigmas=(SIGMA, SIGMA), targets=1 / 2):
    random, background = np.random.default_rng(side), np.arange(rows) >= rows * targets
    pixels = random.normal(120 + gap * ~background, np.take(sigmas, background), (side, side, rows)).T
    return pixels.round().clip(0, 255).astype(np.uint8), np.where(background, "background", "target")


def study(folder, images, labels):
    np.savez(folder / "windows.npz", images=images, labels=labels)
    return demur.run(f'data images "windows.npz"{DETECTORS}', data_dir=folder)


@pytest.mark.parametrize(("side", "targets"), [(1, 1 / 2), (2, 1 / 2), (3, 1 / 4)])
def test_the_threshold_errs_as_the_closed_form_says(tmp_path, side, targets):
    """The mean of n pixels has the deviation σ / √n, and the share of targets does not move the threshold."""
    metrics = study(tmp_path, *draw(40_000, side, GAP + 1, targets=targets))["threshold"].metrics
    wrong = stats.norm.cdf(-(GAP + 1) * side / (2 * SIGMA))
    for metric, expected in (("misses", wrong), ("false_alarms", wrong), ("hits", 1 - wrong)):
        assert metrics[metric].value == pytest.approx(expected, abs=0.015)
    assert metrics["delta_h"].value == pytest.approx(1 - stats.entropy([wrong, 1 - wrong], base=2), abs=0.015)
    flagged = targets * (1 - wrong) + (1 - targets) * wrong
    told = stats.entropy([flagged, 1 - flagged], base=2) - stats.entropy([wrong, 1 - wrong], base=2)
    assert metrics["mutual_information"].value == pytest.approx(told, abs=0.015)


def test_the_quadratic_criterion_has_the_gap_and_the_errors_of_the_closed_form(tmp_path):
    images, labels = draw(30_000, 4)
    shares = demur.extract("histogram with bins=256", images)
    target, background = (shares[labels == label].mean(axis=0) for label in ("target", "background"))
    gap = (1 - np.exp(-((GAP / (2 * SIGMA)) ** 2))) / (SIGMA * np.sqrt(np.pi))
    assert np.sum((target - background) ** 2) == pytest.approx(gap, rel=0.02)
    # The difference of the criteria is a mean over the 16 pixels, so it is nearly Gaussian, about that gap.
    own, other = stats.norm.pdf(np.arange(256), [[120 + GAP], [120]], SIGMA)
    deviation = 2 * np.sqrt((own @ (own - other) ** 2 - (own @ (own - other)) ** 2) / 16)
    error = study(tmp_path, images, labels)["histogram"].metrics["error"].value
    assert error == pytest.approx(stats.norm.cdf(-gap / deviation), abs=0.006)


def test_only_the_histogram_tells_apart_classes_of_one_mean(tmp_path):
    compared = study(tmp_path, *draw(2000, 8, gap=0, sigmas=(24, 12)))
    assert compared["threshold"].metrics["delta_h"].value < 0.01
    assert compared["histogram"].metrics["delta_h"].value > 0.9


@pytest.mark.parametrize(("evidence", "width"), [("threshold", 1), ("closest_histogram", 5)])
@pytest.mark.parametrize("classes", [2, 4])
def test_the_answer_is_the_class_of_the_closest_mean(evidence, width, classes):
    random = np.random.default_rng(classes)
    truth = np.minimum(random.integers(classes + 1, size=600), classes - 1)
    rows = random.normal(size=(600, width)) * (1 + truth[:, None]) + 2 * truth[:, None]
    table = {**{f"x{place}": column for place, column in enumerate(rows[:300].T)}, "label": truth[:300].astype(str)}
    model = demur.fit(f"evidence {evidence}\npolicy plain = argmax betP", data=table)
    means = np.array([rows[:300][truth[:300] == label].mean(axis=0) for label in range(classes)])
    closest = ((rows[300:, None] - means) ** 2).sum(axis=2).argmin(axis=1)
    assert model.apply(rows[300:]).decision.tolist() == closest.astype(str).tolist()


def test_a_threshold_on_several_features_says_what_to_write():
    with pytest.raises(PolicyError, match=r"(?s)takes one feature, and there are 4.*moments with order=1"):
        demur.fit("data builtin iris\nevidence threshold\npolicy plain = argmax betP")
