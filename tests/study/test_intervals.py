import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest

from demur.study.differences import holm
from tests.study.samples import GIVEN, PLAIN, blobs, probabilities, run
from tests.study.simulation import GIVEN as TWO_SCORES
from tests.study.simulation import LEARNED, simulate


@pytest.mark.parametrize(
    ("evidence", "study", "groups"),
    [(TWO_SCORES, "folds 3 with repeats=2", 30), (LEARNED, "holdout 40% with seed=0", None)],
    ids=["given, grouped", "learned"],
)
def test_intervals_hold_the_truth_and_twins_are_not_told_apart(evidence, study, groups):
    summary, different = simulate(evidence, study, groups, draws=60)
    for name, (held, width) in summary.items():
        assert held >= 0.85, name
        assert width < 2.2, name
    assert different <= 0.05


@pytest.mark.parametrize("study", ["folds 5", "folds 5 with repeats=4"])
def test_given_evidence_gets_wilsons_interval_however_often_it_is_tested(study):
    estimate = run(f"{GIVEN}{PLAIN}study {study}", probabilities(1000))["plain"].metrics["error"]
    assert (estimate.low, estimate.high) == pytest.approx(
        binomtest(round(estimate.value * 1000), 1000).proportion_ci(method="wilson"), abs=2e-4
    )


def test_unknown_rows_that_every_draw_tests_count_once():
    frame = probabilities(600).with_columns(label=pl.when(pl.int_range(600) < 100).then(pl.lit("U")).otherwise("label"))
    text = f"unknown U\n{GIVEN}policy p = reject by betP below 0.7 then argmax betP\nstudy holdout with repeats="
    once, often = (run(text + count, frame)["p"].metrics["unknown_rejected"] for count in ("1", "10"))
    assert (often.low, often.high) == pytest.approx((once.low, once.high))


def test_a_small_training_draw_does_not_blow_the_interval_up():
    text = f"evidence logistic\n{PLAIN}study holdout with train=10, repeats=5"
    estimate = run(text, blobs(3000))["plain"].metrics["accuracy"]
    assert 0.02 < estimate.high - estimate.low < 0.08


def test_a_real_difference_is_found_and_a_copy_is_not():
    text = f"{GIVEN}{PLAIN}policy copy = argmax pl\npolicy fixed = answer A"
    comparison = run(text, probabilities(300))
    copy, fixed = (comparison[name].versus_baseline["u65"] for name in ("copy", "fixed"))
    assert (copy.value, copy.p, fixed.significant) == (0, 1, True)
    assert -0.02 < copy.low < 0 < copy.high < 0.02
    assert comparison.results.summary.startswith("`copy` cannot be told apart from `plain`")


def test_holm():
    np.testing.assert_allclose(holm(np.array([0.04, 0.01, 0.03, 0.005, 0.6])), [0.09, 0.04, 0.09, 0.025, 0.6])
