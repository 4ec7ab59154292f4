import polars as pl
import pytest

from tests.study.samples import GIVEN, PLAIN, blobs, grouped, probabilities, rows_of, run

LEARNED = """
evidence margins = svm
evidence forest = classifier RandomForestClassifier with n_estimators=3
policy open = reject by novelty using margins with rate=10% then argmax betP using margins
policy sets = conformal using margins with coverage=80%
policy tuned = reject by betP using forest below auto then argmax betP using forest
tune tuned to maximise accuracy subject to risk <= 15%
study folds 2 with seed=3
"""


def test_each_repeat_tests_every_row_once_in_stratified_folds():
    rows = run(f"{GIVEN}{PLAIN}study folds 4 with repeats=2", probabilities(103)).decisions()
    first, second = rows.sort("row").partition_by("repeat")
    assert first["row"].to_list() == second["row"].to_list() == list(range(103))
    assert not first["fold"].equals(second["fold"])
    sizes = rows.group_by("repeat", "fold", "truth").len()
    assert sizes.group_by("truth").agg(pl.col("len").max() - pl.col("len").min())["len"].max() <= 1


@pytest.mark.parametrize(("study", "tested"), [("", 10), ("10%", 4), ("7", 7), ("with train=5", 35)])
def test_holdout_by_share_and_by_rows(study, tested):
    rows = run(f"evidence logistic\n{PLAIN}study holdout {study}", blobs(120)).decisions()
    assert rows["truth"].value_counts()["count"].to_list() == [tested] * 3


def test_a_group_is_tested_in_one_fold():
    frame = grouped(probabilities(200), 11)
    rows = run(f"{GIVEN}{PLAIN}study folds 5 with group=subject", frame).decisions()
    assert rows.with_columns(frame["subject"].gather(rows["row"])).select("subject", "fold").n_unique() == 11


@pytest.mark.parametrize("source", ["train", "dev"])
def test_a_given_split_sets_thresholds_on_dev_if_there_is_one(source):
    data = {name: probabilities(99, seed=seed) for seed, name in enumerate({"train": 0, source: 0, "test": 0})}
    comparison = run(f"{GIVEN}policy p = reject by betP with rate=10% then argmax betP\nstudy split", data)
    tenth = data[source].select(pl.max_horizontal("^p_.*$")).to_series().sort()[9]
    assert list(comparison["p"].learned.values()) == [[pytest.approx(tenth)]]
    assert comparison.decisions()["truth"].to_list() == data["test"]["label"].to_list()


def test_dev_with_no_known_row_is_as_none():
    text = "unknown U\nevidence knn\npolicy p = reject by novelty with rate=10% then argmax betP\nstudy split"
    data = {"train": blobs(90), "test": blobs(40, "ABCU", seed=1)}
    alone, with_dev = run(text, data), run(text, data | {"dev": blobs(9, "U")})
    assert alone["p"] == with_dev["p"]
    assert "no row of a known class" in with_dev.results.notes[0]


def test_workers_and_other_policies_change_nothing():
    frame = blobs(160)
    one, two = (run(LEARNED, frame, jobs) for jobs in (1, 2))
    assert one.to_json() == two.to_json()
    assert one.decisions().equals(two.decisions())
    for name, rows in rows_of(one).items():
        lines = [
            line for line in LEARNED.splitlines() if not line.startswith(("policy", "tune")) or f" {name} " in line
        ]
        alone = run("\n".join(lines), frame)
        assert rows_of(alone)[name].equals(rows)
        assert alone[name].metrics == one[name].metrics
