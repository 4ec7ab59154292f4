import json
import shutil

import numpy as np
import polars as pl
import pytest
from PIL import Image

import demur
from demur.data.loading import load
from demur.detection.mining import enriched
from demur.setting import Setting
from tests.detection.scenery import CASCADE, scene, write
from tests.reference.scan import iou

PYRAMID = "scan pyramid for face with window=19, smallest=20, votes=3"
GROWN = f'{PYRAMID} then jitter with copies=3 then mine "backgrounds" with rounds=2, keep=200'
SCENES = 'then scenes "scenes" with boxes="boxes.csv"'
DATA = 'data images "patches.npz"\nstudy holdout\n'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write(folder := tmp_path_factory.mktemp("faces"))
    (folder / "faces.policy").write_text(f"{DATA}{CASCADE}{GROWN} {SCENES}\n", encoding="utf-8")
    return folder


def test_a_study_reports_on_the_scenes(folder, cli, tmp_path):
    printed = cli("run", folder / "faces.policy", "--out", "out").stdout
    scenes = json.loads((tmp_path / "out/results.json").read_text("utf-8"))["scenes"]
    metrics = scenes["policies"]["cascade"]["metrics"]
    assert (scenes["images"], scenes["boxes"], metrics["detection_rate"]["total"]) == (4, 8, 8)
    assert metrics["detection_rate"]["count"] >= 6
    assert metrics["false_boxes"]["value"] <= 0.5
    assert metrics["average_precision"]["value"] > 0.8
    for text in (printed, (tmp_path / "out/report.html").read_text("utf-8")):
        assert all(name in text for name in metrics)


def test_apply_writes_boxes_and_pictures(folder, cli, tmp_path):
    demur.fit(folder / "faces.policy").save(tmp_path / "faces.demur")
    image, truths = scene(0)
    (photos := tmp_path / "photos").mkdir()
    Image.fromarray(image).save(photos / "two.png")
    (photos / "broken.png").write_text("no image")
    done = cli("apply", "faces.demur", "photos", "--out", "boxes.csv", "--map", "drawn")
    assert "broken.png" in done.stderr
    broken, *found = pl.read_csv(tmp_path / "boxes.csv").rows(named=True)
    assert (broken["x1"], broken["outcome"], broken["reason"][:14]) == (None, "invalid", "it is no image")
    boxes = np.array([[line[edge] for edge in ("x1", "y1", "x2", "y2")] for line in found])
    assert len(boxes) == 2
    assert all(max(iou(truth, box) for box in boxes) > 0.6 for truth in truths)
    picture = np.asarray(Image.open(tmp_path / "drawn/two.boxes.png"))
    assert picture.shape == (*image.shape, 3)
    assert picture[boxes[0, 3] - 1, boxes[0, 0] + 5].tolist() == [255, 214, 10]


def test_only_training_rows_are_copied_and_mined_windows_are_the_hard_ones(folder):
    plan = demur.parse(f"{DATA}{CASCADE}{GROWN}")
    loaded = load(plan, folder)
    training = loaded.datasets["all"].everything().take(np.r_[:30, 100:180])
    grown, again = (enriched(Setting(plan, loaded.classes, folder), training, None) for _ in range(2))
    assert np.bincount(grown.truth).tolist() == [30 * 4, 80 + 3 * 200]
    assert set(grown.groups[grown.truth == 0]) == set(range(30))
    pixels = grown.dataset.images.values
    np.testing.assert_array_equal(pixels, again.dataset.images.values)
    edges = demur.extract("gradients", pixels)
    likeness = edges @ (edges[grown.truth == 0].mean(axis=0) - edges[grown.truth == 1].mean(axis=0))
    assert likeness[-400:-200].mean() > likeness[-600:-400].mean() + likeness[-600:-400].std() / 2


def test_the_boxes_of_an_unreadable_scene_are_missed(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    for number in range(4):
        (tmp_path / f"scenes/{number}.png").write_text("no image")
    results = demur.run(f"{DATA}{CASCADE}{PYRAMID} {SCENES}", data_dir=tmp_path).results
    metrics = results.scenes.policies["cascade"].metrics
    assert (metrics["detection_rate"].value, metrics["false_detection_rate"].value) == (0, None)
    assert sum("is not scanned" in note for note in results.notes) == 4


@pytest.mark.parametrize(
    ("scan", "words"),
    [
        ("scan jitter", "starts with `pyramid`"),
        ("scan pyramid for face", "the side of a window"),
        ("scan pyramid for fase with window=19", "did you mean `face`"),
        (f"{PYRAMID}, largest=10", "none up to 10"),
        ("scan pyramid for face with window=19, smallest=2", "at most four times"),
        (f"{PYRAMID} then jitter then jitter", "one `jitter`"),
        (f'{PYRAMID} then mine "backgrounds" by cascad', "did you mean `cascade`"),
        (f'{PYRAMID} then mine "backgrounds" as face', "the class to find"),
        (f'{PYRAMID} then mine "background"', "did you mean `backgrounds`"),
        (f'{PYRAMID} then scenes "backgrounds" with boxes="boxes.csv"', "no column names an image"),
        (f'{PYRAMID} then mine "scenes" {SCENES}', "0.png is trained on too"),
        (f"scan pyramid for nonface with window=19 {SCENES}", "no box is labelled `nonface`"),
    ],
)
def test_faults_are_named(folder, scan, words):
    with pytest.raises(demur.DemurError, match=words):
        demur.run(f"{DATA}{CASCADE}{scan}", data_dir=folder)


def test_a_table_cannot_scan():
    with pytest.raises(demur.DemurError, match="have no columns"):
        demur.parse("data builtin iris\npolicy p = argmax betP\nscan pyramid for setosa with window=9")
