"""Studies on tiles: what a mixed tile counts for, and that no pixel is both trained and tested on."""

import numpy as np
import polars as pl
import pytest

import demur
from demur.evidence.closest import ClosestMean

pytestmark = pytest.mark.filterwarnings("ignore::demur.DemurWarning")

GREY = "features moments with order=1\nevidence threshold\n"
PLAIN = "policy plain = argmax betP\n"


def test_a_mixed_tile_is_right_as_its_intersection_and_is_contained_in_its_classes(masked, tmp_path):
    policies = (
        "policy both = argmax betP over D^Θ with specificity 1\npolicy either = argmax betP over D^Θ with specificity 3"
    )
    study = demur.run(f"{masked}{GREY}{PLAIN}{policies}\nstudy folds 3", data_dir=tmp_path)
    figures = study.to_frame().select("accuracy", "error", "coverage").to_numpy()
    np.testing.assert_allclose(figures, [[2 / 3, 0, 1], [1 / 3, 2 / 3, 1 / 3], [0, 0, 1]])
    assert study.decisions()["truth"].unique().sort().to_list() == ["dark", "dark&light", "light"]


def test_a_mixed_tile_is_never_trained_on(masked, tmp_path, monkeypatch):
    seen, learn = [], ClosestMean.references
    monkeypatch.setattr(ClosestMean, "references", lambda self, rows: seen.append(rows.features) or learn(self, rows))
    text = f"{masked}{GREY}policy p = reject by betP with rate=20% then argmax betP\nstudy folds 3"
    demur.run(text, data_dir=tmp_path, jobs=1)
    demur.fit(text, data_dir=tmp_path)
    greys = np.concatenate(seen)
    assert len(greys) > 12
    assert abs(greys - greys.mean()).min() > 0.1


@pytest.fixture
def lookalikes(save):
    """Images in pairs that share a grey level, which says nothing of the label."""
    random = np.random.default_rng(0)
    for pair, level in enumerate(random.permutation(np.arange(10, 250, 4))):
        for side in "lr":
            save(f"set/{'ab'[pair % 2]}/{pair:02}_{side}.png", random.normal(level, 1, (16, 32)))


@pytest.mark.parametrize(
    ("options", "unit"),
    [
        ("then tiles 8", pl.col("id")),
        ("with together=2 then tiles 8", pl.col("id").str.head(4)),
        ('with together="(.*)_" then tiles 8', pl.col("id").str.head(4)),
        ("then tiles 8 with step=4, block=16", pl.format("{} {} {}", "id", pl.col("x1") // 16, pl.col("x2") > 16)),
    ],
)
def test_what_belongs_together_stays_in_one_fold(lookalikes, tmp_path, options, unit):
    text = f'data images "set" {options}\nfeatures moments with order=1\nevidence knn with k=3\n{PLAIN}'
    study = demur.run(text, data_dir=tmp_path)
    rows = study.decisions().cast({"x1": int, "x2": int})
    assert rows.group_by(unit.alias("unit")).agg(pl.col("fold").n_unique())["fold"].max() == 1
    assert (rows["x1"] // 16 == (rows["x2"] - 1) // 16).all()
    # A twin in the training rows gives the label away, and nothing else does.
    assert (study["plain"].metrics["accuracy"].value < 0.65) == ("together" in options)


def test_both_halves_of_a_joined_tile_are_test_tiles():
    study = demur.run(f"data builtin textures then tiles 64 with join=[brick&grass], joins=40\n{GREY}{PLAIN}")
    rows = study.decisions()
    fold_of, joined = dict(rows.select("id", "fold").rows()), rows.filter(truth="brick&grass")
    assert len(joined) == 40
    for name, fold in joined.select("id", "fold").rows():
        assert [(half[:5], fold_of[half]) for half in name.split(" + ")] == [("brick", fold), ("grass", fold)]
    assert any("joining halves of two test tiles" in note for note in study.results.notes)
