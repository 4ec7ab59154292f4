import numpy as np
import pytest

from demur.training.search import search
from tests.study.samples import GIVEN, probabilities, run


def tuned(policy, goal, frame):
    """Tests on the rows that it tunes on, so that the result is the optimum itself."""
    return run(f"{GIVEN}policy p = {policy}\ntune p to {goal}\nstudy split", {"train": frame, "test": frame})


def gauges(frame):
    shares = frame.drop("label").to_numpy()
    ordered = np.sort(shares)
    right = np.array(list("ABC"))[shares.argmax(axis=1)] == frame["label"].to_numpy()
    return ordered[:, -1], ordered[:, -1] - ordered[:, -2], right


def with_margin(share, rows):
    return share + np.sqrt(share * (1 - share) / rows)


@pytest.mark.parametrize("seed", range(3))
def test_one_threshold_is_the_best_of_all(seed):
    frame = probabilities(300, seed=seed)
    top, _, right = gauges(frame)
    choices = [top >= cut for cut in top]
    best = max((right & kept).mean() for kept in choices if with_margin((~right)[kept].mean(), kept.sum()) <= 0.2)
    policy = tuned("reject by betP below auto then argmax betP", "maximise accuracy subject to risk <= 20%", frame)["p"]
    assert policy.metrics["accuracy"].value == policy.goal.reached["accuracy"][0] == pytest.approx(best)
    assert policy.goal.met == 1


@pytest.mark.parametrize("seed", range(3))
def test_two_thresholds_are_the_best_of_all_pairs(seed):
    frame = probabilities(200, seed=seed)
    top, margin, right = gauges(frame)
    kept = (top >= top[:, None, None]) & (margin >= margin[:, None])
    best = (kept & right).mean(axis=2)[with_margin((kept & ~right).mean(axis=2), 200) <= 0.1].max()
    steps = "reject by betP below auto then reject by margin below auto then argmax betP"
    policy = tuned(steps, "maximise accuracy subject to error <= 10%", frame)["p"]
    assert policy.metrics["accuracy"].value == pytest.approx(best)


def test_an_option_is_the_best_of_its_sweep():
    frame = probabilities(300)
    sweep = run(f"{GIVEN}policy p = argmax pl over 2^Θ with r=each 0.02..1 step 0.02\nstudy split", {"test": frame})
    policy = tuned("argmax pl over 2^Θ with r=auto", "maximise u65", frame)["p"]
    assert policy.metrics["u65"].value == pytest.approx(sweep.to_frame()["u65"].max())


def test_a_constraint_that_nothing_meets_is_said_with_the_best_value():
    frame = probabilities(200)
    comparison = tuned("reject by betP below auto then argmax betP", "minimise error subject to accuracy >= 99%", frame)
    assert comparison["p"].goal.met == 0
    [note] = comparison.results.notes
    assert "cannot meet its goal" in note
    assert f"accuracy {gauges(frame)[2].mean():.4g}" in note


def test_a_large_grid_is_searched_along_a_constraint():
    assert search([101, 101], lambda point: (max(sum(point) - 120, 0), -point[0] * point[1])) == (60, 60)
