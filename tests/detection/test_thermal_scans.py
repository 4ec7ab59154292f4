"""The detectors of thermal images scan as any other evidence does, trained on windows around boxes."""

import numpy as np
import pytest
from PIL import Image

import demur

STUDY = """data images "train" with boxes="train.csv" then windows 12 with background=10
features grey = moments with order=1
features shares = histogram with bins=8
evidence level = threshold using grey
evidence closest = closest_histogram using shares
policy threshold = argmax betP using level
policy histogram = argmax betP using closest
study holdout
scan pyramid for person with window=12, largest=12, votes=6 then scenes "{0}" with boxes="{0}.csv"
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Two warm figures in each noisy image."""
    folder, random = tmp_path_factory.mktemp("thermal"), np.random.default_rng(0)
    for name, count in (("train", 10), ("new", 3)):
        (folder / name).mkdir()
        lines = ["file,x1,y1,x2,y2,label"]
        for number in range(count):
            image = random.normal(70, 12, (60, 90))
            for left, top in random.integers([[2, 2], [50, 2]], [[25, 45], [75, 45]]):
                image[top : top + 12, left + 1 : left + 11] += 110
                lines.append(f"{number}.png,{left},{top},{left + 12},{top + 12},person")
            Image.fromarray(image.clip(0, 255).astype(np.uint8)).save(folder / name / f"{number}.png")
        (folder / f"{name}.csv").write_text("\n".join(lines))
    return folder


def test_both_find_every_figure_and_nothing_else(folder):
    policies = demur.run(STUDY.format("new"), data_dir=folder).results.scenes.policies
    for name in ("threshold", "histogram"):
        metrics = policies[name].metrics
        assert (metrics["detection_rate"].count, metrics["false_boxes"].count) == (6, 0)


def test_the_images_that_windows_were_cut_from_are_no_test(folder):
    with pytest.raises(demur.DemurError, match="is trained on too"):
        demur.run(STUDY.format("train"), data_dir=folder)
