import numpy as np
import polars as pl
import pytest

from demur_dsl.errors import DemurError
from tests.study.samples import GIVEN, PLAIN, blobs, grouped, probabilities, run

KINDS = ["svm", "svm with strategy=ovr", "knn", "logistic", "classifier RidgeClassifier"]
POLICIES = f"{PLAIN}policy open = reject by novelty with rate=20% then argmax betP\n"


def accuracy(comparison):
    comparison.to_json()
    return comparison["plain"].metrics["accuracy"].value


@pytest.mark.parametrize("evidence", KINDS)
@pytest.mark.parametrize(("rows", "study"), [(1, "folds 3"), (2, "folds 3"), (1, "holdout")])
def test_a_scarce_class_is_named(evidence, rows, study):
    comparison = run(
        f"evidence {evidence}\n{PLAIN}study {study}", pl.concat([blobs(60, "BC", gap=5), blobs(rows, "A")])
    )
    assert accuracy(comparison) > 0.85
    assert "barely learned or tested: `A`" in comparison.results.notes[0]


@pytest.mark.parametrize("evidence", KINDS)
@pytest.mark.parametrize(("constant", "least", "most"), [(["x2"], 0.9, 1), (["x0", "x1", "x2"], 0.4, 0.6)])
def test_constant_columns(evidence, constant, least, most):
    frame = blobs(40, "AB", gap=5).with_columns(**dict.fromkeys(constant, 0.1))
    assert least <= accuracy(run(f"evidence {evidence}\n{POLICIES}study folds 2", frame)) <= most


@pytest.mark.parametrize("evidence", KINDS)
def test_rows_with_missing_values_are_invalid(evidence):
    frame = blobs(60).with_columns(x0=pl.when(pl.int_range(60) % 10 > 0).then("x0"))
    for policy in run(f"evidence {evidence}\n{POLICIES}study folds 2", frame).policies.values():
        assert policy.metrics["invalid"].count == 6


@pytest.mark.parametrize("column", ["id", ""])
def test_the_index_of_a_sorted_table_is_no_feature(column):
    frame = blobs(200, "AB", gap=0).sort("label").insert_column(0, pl.Series(column, np.arange(200)))
    assert accuracy(run(f"evidence logistic\n{PLAIN}", frame)) < 0.62


@pytest.mark.parametrize(
    ("text", "frame", "message"),
    [
        (PLAIN, blobs(20, "A"), "only the class `A`"),
        (PLAIN, blobs(4, "AB"), "5 folds need as many rows"),
        (f"{PLAIN}study folds 5 with group=subject", grouped(blobs(60), 3), "5 folds need as many groups"),
        (f"{PLAIN}study holdout with group=subject", grouped(blobs(60), 1), "no row to test on"),
        (f"{POLICIES}study folds 2 with group=subject", grouped(blobs(60), 2), "add rows or groups"),
        (f"{PLAIN}study holdout 30", blobs(60), "needs 31 rows a class"),
        (PLAIN, blobs(30).with_columns(x0=float("nan")), "column `x0` is missing"),
        (f"classes A, B\n{PLAIN}study split", {"train": blobs(30), "test": blobs(5, "C")}, "no rows to test on"),
        (
            f"{GIVEN}policy p = reject by betP below 1 then reject by margin with rate=5% then argmax betP",
            probabilities(100),
            "and 0 reach this step",
        ),
        (
            f"{GIVEN}policy p = argmax pl over 2^Θ with r=auto\nstudy split",
            {"test": probabilities(30)},
            "no rows to tune",
        ),
    ],
)
def test_what_cannot_be_studied_is_said(text, frame, message):
    with pytest.raises(DemurError, match=message):
        run(text, frame)


def test_two_groups_give_a_wide_interval_and_no_difference():
    text = f"{GIVEN}{PLAIN}policy other = answer A\nstudy folds 2 with group=subject"
    comparison = run(text, grouped(probabilities(400), 2))
    estimate = comparison["plain"].metrics["accuracy"]
    assert estimate.high - estimate.low > 0.1
    assert not comparison["other"].versus_baseline["u65"].significant


def test_one_test_group_gives_no_interval():
    comparison = run(f"{GIVEN}{PLAIN}study holdout with group=subject", grouped(probabilities(200), 2))
    assert 0 < accuracy(comparison) < 1
    assert comparison["plain"].metrics["accuracy"].low is None


@pytest.mark.parametrize("study", ["folds 3", "holdout", "holdout with repeats=2"])
def test_a_policy_that_rejects_everything(study):
    text = f"{GIVEN}policy plain = reject by betP below 1 then argmax betP\nstudy {study}"
    comparison = run(text, probabilities(90, "AB"))
    metrics = comparison["plain"].metrics
    assert (accuracy(comparison), metrics["rejected"].value, metrics["risk"].value) == (0, 1, None)
    assert 0.8 < metrics["rejected"].low < 1


def test_tuning_a_step_that_no_row_reaches():
    text = f"{GIVEN}policy plain = reject by betP below 1 then argmax pl over 2^Θ with r=auto"
    assert accuracy(run(text, probabilities(60))) == 0
