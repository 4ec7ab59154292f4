"""The studies of seabed and thermal images reach what the manual says of them."""

import polars as pl
import pytest

import demur
from tests.conftest import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::demur.DemurWarning")


@pytest.fixture
def run(shared):
    return lambda name: demur.run(ROOT / f"specs/{name}.policy", data_dir=shared / "data", jobs=1)


def test_table_3_holds_the_rejections_of_table_1(run):
    rows = run("seabed").decisions().sort("row")
    rejecting, closed = (rows.filter(policy=name)["decision"] for name in ("table1_reject", "table3_and_4"))
    assert rejecting.null_count()
    assert rejecting.fill_null("(Rock&Sand)|(Rock&Silt)|(Sand&Silt)").equals(closed)
    assert (
        rows.filter(pl.col("truth").str.contains("&"), policy="table6")["truth"].unique_counts().to_list() == [299] * 4
    )


def test_novelty_rejects_ripples_with_the_six_features(run):
    metrics = run("seabed-novelty")["novelty"].metrics
    assert metrics["unknown_rejected"].value >= 0.85
    assert metrics["rejected"].value <= 0.07


def test_the_best_spec_rejects_each_kind_of_ripple(run):
    study = run("seabed-best")
    for ripple in ("Ripple 45°", "Ripple vertical"):
        assert (study.decisions().filter(policy="best", truth=ripple)["outcome"] == "rejected").mean() >= 0.97
    assert study["best"].metrics["rejected"].value <= 0.06
    assert study["best"].metrics["risk"].value <= 0.02


def test_intersections_are_answered_more_on_truly_mixed_tiles(run):
    rows = run("seabed-strips").decisions().filter(policy="intersections[r=0.9]")
    shares = dict(
        rows.group_by(pl.col("truth").str.contains("&")).agg(pl.col("decision").str.contains("&").mean()).rows()
    )
    assert shares[True] > 3 * shares[False]


def test_a_better_policy_removes_twice_the_entropy_of_the_histogram_rule(run):
    bits = {name: policy.metrics["delta_h"].value for name, policy in run("thermal").policies.items()}
    assert bits["threshold"] < bits["histogram"]
    assert bits["svm_and_edges"] >= max(0.7, 2 * bits["histogram"])
