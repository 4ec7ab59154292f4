import tracemalloc
from functools import cache

import numpy as np
import pytest

import demur
from demur.detection import finding, windows
from demur.detection.finding import find
from demur.detection.merging import merged
from demur.detection.windows import Scanner
from demur.features.wavelets import WaveletViewer
from tests.detection.scenery import CASCADE, scene
from tests.reference import scan as reference

PLAIN = "policy plain = argmax betP\n"
KINDS = {
    "shared map": (CASCADE, "window=19, step=4, smallest=16"),
    "unaligned map": (CASCADE, "window=19, step=5, contrast=12%"),
    "projected map": (f"features gradients then pca 10\nevidence logistic\n{PLAIN}", "window=19, step=6"),
    "networks": (f"evidence wavelet_network\n{PLAIN}", "window=15, step=5, smallest=20, largest=40"),
    "threshold": (f"features moments with order=1\nevidence threshold\n{PLAIN}", "window=16, step=7"),
    "histogram": (f"features histogram\nevidence closest_histogram\n{PLAIN}", "window=25, step=7"),
    "novelty": (
        "features hog with size=16, cell=4\npolicy open = reject by novelty with rate=1% then argmax betP\n",
        "window=20, step=4",
    ),
}


@cache
def model(kind):
    text, options = KINDS[kind]
    return demur.fit(f"data builtin faces\n{text}scan pyramid for face with scale=1.4, {options}")


def scanner(kind="shared map"):
    return Scanner(model(kind).fitted.procedure, model(kind).fitted.models)


@pytest.mark.parametrize("kind", KINDS)
def test_batches_equal_a_loop_over_the_windows(kind, monkeypatch):
    monkeypatch.setattr(windows, "_MOST_WINDOWS", 40)
    (image, boxes), batched = scene(1, sides=[28]), scanner(kind)
    image = image[max(boxes[0][1] - 12, 0) :][:52, :61]
    count, expected, scores = reference.scan(model(kind).fitted, image)
    parts = [(len(band), band, *batched.found(flow)) for band, flow in batched.flows(image)]
    assert sum(part[0] for part in parts) == count
    assert 0 < len(expected) <= count
    np.testing.assert_allclose(np.vstack([band.boxes(rows) for _, band, rows, _ in parts]), expected)
    np.testing.assert_allclose(np.concatenate([part[3] for part in parts]), scores, atol=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_merging_equals_its_reference(seed):
    random = np.random.default_rng(seed)
    near = random.uniform(0, 90, (80, 2))
    boxes, scores = np.hstack([near, near + random.uniform(10, 40, (80, 1))]), random.random(80)
    expected = zip(*reference.merge(boxes, scores, 0.3), strict=True)
    for ours, theirs in zip(merged(boxes, scores, 0.3), expected, strict=True):
        np.testing.assert_allclose(ours, theirs)


def test_only_the_windows_that_reach_a_step_get_its_features(monkeypatch):
    batched, described, describe = scanner(), [], WaveletViewer.describe_stack
    monkeypatch.setattr(
        WaveletViewer, "describe_stack", lambda *given: described.append(len(given[1])) or describe(*given)
    )
    first, second = find(batched, scene(0)[0]).reached
    assert 0 < sum(described) == second < first


@pytest.mark.parametrize("shape", [(15, 200), (1, 1), (60, 60), (60, 60, 3)])
@pytest.mark.parametrize("kind", ["shared map", "networks", "threshold"])
def test_a_small_or_flat_image_has_no_boxes(kind, shape):
    image = np.full(shape, 140, np.uint8) if shape[0] > 15 else np.random.default_rng(0).integers(256, size=shape)
    assert model(kind).apply([image]).to_frame().is_empty()


def test_colour_and_depth_change_no_box():
    image = scene(2)[0]
    grey, colour, deep = (
        find(scanner(), each).with_votes(2) for each in (image, np.dstack([image] * 3), image * np.uint16(257))
    )
    assert len(grey.corners)
    np.testing.assert_array_equal(grey.corners, colour.corners)
    assert reference.iou(grey.corners[0], deep.corners[0]) > 0.8


def test_votes_mean_the_same_at_a_finer_step():
    usual, fine = (model("shared map").apply(scene(0)[0], step=step).to_frame()["score"] for step in (None, 2))
    assert fine.sum() == pytest.approx(usual.sum(), rel=0.3)


def test_memory_does_not_grow_with_the_windows(monkeypatch):
    monkeypatch.setattr(windows, "_MOST_WINDOWS", 500)
    monkeypatch.setattr(finding, "MOST_MERGED", 200)
    batched, peaks = scanner("unaligned map"), []
    for repeats in (1, 4, 16):
        image = np.tile(scene(0)[0], (repeats, 1))
        tracemalloc.start()
        found = find(batched, image)
        peaks.append(tracemalloc.get_traced_memory()[1] - image.nbytes)
        tracemalloc.stop()
    assert found.crowded
    assert peaks[2] < 1.3 * peaks[1]


def test_gradients_are_as_their_definition_says():
    image = np.random.default_rng(0).integers(256, size=(13, 13), dtype=np.uint8)
    grey = image / 255
    across, down = np.diff(grey[1:] + grey[:-1], axis=1), np.diff(grey[:, 1:] + grey[:, :-1], axis=0)
    apart = np.arctan2(down, across)[..., None] - np.arange(6) * np.pi / 3
    strengths = np.hypot(across, down)[..., None] * (np.cos(apart) - np.cos(np.pi / 3)).clip(0)
    tent = np.array([1, 3, 5, 5, 3, 1]) / 18
    cells = [np.einsum("i,j,ijk", tent, tent, strengths[y : y + 6, x : x + 6]) for y in (0, 3, 6) for x in (0, 3, 6)]
    expected = np.sqrt(np.ravel(cells) / (np.sum(cells) + 0.02))
    values = demur.extract("gradients with size=13, cell=3, orientations=6", image[None])
    np.testing.assert_allclose(values[0], expected, atol=1e-5)
