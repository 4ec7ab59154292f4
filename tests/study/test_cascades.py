import json

import numpy as np
import polars as pl
import pytest
from sklearn.datasets import load_iris

import demur
from demur.features.columns import ColumnViewer

pytestmark = pytest.mark.filterwarnings("ignore::demur.DemurWarning")

EVIDENCE = 'evidence first = probabilities "p_*"\nevidence second = probabilities "q_*"\n'


@pytest.fixture
def table():
    random = np.random.default_rng(0)
    first, second = random.random((2, 200))
    labels = np.where(random.random(200) < first, "A", "B")
    return pl.DataFrame({"p_A": first, "p_B": 1 - first, "q_A": second, "q_B": 1 - second, "label": labels})


def test_every_row_is_counted_in_its_region_and_on_its_way(table):
    policy = """policy p = trisect by betP using first with α=0.9, β=0.6
        then when boundary (trisect by betP using second with α=0.8)"""
    cascade = demur.run(EVIDENCE + policy, table)["p"].cascade
    first, second = (table.select(f"^{each}_.*$").max_horizontal().to_numpy() for each in "pq")
    regions, is_a = np.select([first >= 0.9, first <= 0.6], [0, 2], 1), table["label"].to_numpy() == "A"
    assert cascade.levels[0].counts == [np.bincount(regions[side]).tolist() for side in (is_a, ~is_a)]
    assert cascade.levels[0].right == ((regions == 0) & (is_a == (table["p_A"].to_numpy() > 0.5))).sum()
    assert {(each.step, each.region, each.to): each.rows for each in cascade.passages} == {
        (1, "boundary", 2): (regions == 1).sum(),
        (1, "negative", "rejected"): (regions == 2).sum(),
        (2, "boundary", "deferred"): ((regions == 1) & (second < 0.8)).sum(),
    }


def test_the_map_has_a_cell_for_each_pair_of_thresholds(table, tmp_path):
    policy = (
        "policy p = trisect by betP using first with α=each [0.6, 0.9], β=each [0.5, 0.7] then argmax betP using second"
    )
    comparison = demur.run(EVIDENCE + policy, table, out=tmp_path)
    drawn = (
        (tmp_path / "report.html")
        .read_text(encoding="utf-8")
        .partition("accuracy over (α, β)")[2]
        .partition("</table>")[0]
    )
    assert drawn.count('class="heat') == 3
    assert all(f"{each.metrics['accuracy'].value:.1%}" in drawn for each in comparison.policies.values())


def test_an_oracle_is_marked_in_every_file_and_never_ranked(table, tmp_path):
    policies = """policy seer = trisect classes by recall using first with α=0.75, route=truth
    then argmax betP using second
policy plain = argmax betP using first"""
    results = demur.run(EVIDENCE + policies, table, out=tmp_path).results
    assert (results.baseline, results.front, results.policies["seer"].versus_baseline) == ("plain", ["plain"], {})
    assert json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))["policies"]["seer"]["oracle"]
    for file in tmp_path.glob("*.csv"):
        assert set(pl.read_csv(file).select("policy", "oracle").rows()) == {("seer", True), ("plain", False)}
    for file in (*tmp_path.glob("*.md"), *tmp_path.glob("*.tex"), tmp_path / "report.html"):
        assert "seer (oracle)" in file.read_text(encoding="utf-8")


def test_a_view_is_extracted_only_for_the_rows_that_reach_it(monkeypatch):
    text = """data builtin iris
features sepals = columns "sepal*"
features petals = columns "petal*"
evidence first = logistic using sepals
evidence second = logistic using sepals + petals
policy p = trisect by betP using first with α=0.8 then argmax betP using second"""
    model, asked, extract = demur.fit(text), [], ColumnViewer.extract
    monkeypatch.setattr(
        ColumnViewer,
        "extract",
        lambda self, state, sample: asked.append((self.spec.patterns[0], len(sample))) or extract(self, state, sample),
    )
    reasons = model.apply(load_iris(as_frame=True).data).to_frame()["reason"]
    assert 0 < (reasons == "argmax betP").sum() < 150
    assert [rows for view, rows in asked if view == "petal*"] == [(reasons == "argmax betP").sum()]


def test_an_oracle_cannot_be_shipped(table):
    policy = "policy seer = trisect classes by recall using first with α=0.75, route=truth"
    with pytest.raises(demur.DemurError, match="oracle"):
        demur.fit(EVIDENCE + policy + " then argmax betP using second", data=table)
