import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from demur.training import lessons, models, trainer
from demur.training.readings import OnDemand
from tests.study.samples import blobs, grouped, run

TEXT = """
unknown U
evidence classifier GaussianNB with scale=none
policy open = reject by novelty with rate=10% then argmax betP
policy tuned = reject by betP below auto then argmax betP
policy sure = conformal with coverage=70% then reject by betP with risk=30%
tune tuned to maximise accuracy subject to risk <= 20%
"""


@pytest.fixture
def spied(monkeypatch):
    """The rows, by their numbers, that reach each kind of fit; and each model's rows beside those that it weighs."""
    frame = grouped(blobs(320, "ABCU"), 32)
    number = {value: row for row, value in enumerate(frame["x0"])}
    seen = {}

    def spy(owner, name, rows_in):
        original = getattr(owner, name)

        def watched(*arguments, **options):
            seen.setdefault(name, []).append(rows_in(*arguments))
            return original(*arguments, **options)

        monkeypatch.setattr(owner, name, watched)

    def weighed(readings, *_):
        return set(readings.models._training.rows), set(readings.sample.rows)

    spy(GaussianNB, "fit", lambda _, features, truth: {number[value] for value in features[:, 0]})
    spy(models, "fit_scaler", lambda features, _: {number[value] for value in features[:, 0]})
    spy(models, "fit_novelty", lambda examples, _: len(examples.truth))
    spy(trainer, "tune", lambda policy, procedure, held_out: set(held_out.sample.rows))
    spy(lessons, "_lesson", lambda procedure, judge, readings: set(readings.sample.rows))
    spy(trainer, "teach", lambda procedure, held_out, parts: [set(each.sample.rows) for each in (held_out, *parts)])
    spy(OnDemand, "_masses", weighed)
    spy(OnDemand, "_distances", weighed)
    return frame, seen


@pytest.mark.parametrize("group", [None, "subject"])
def test_no_test_or_unknown_row_reaches_any_fit(spied, group):
    frame, seen = spied
    text = TEXT + "study holdout 25%" + (" with group=subject" if group else "")
    tested = set(run(text, frame if group else frame.drop("subject")).decisions()["row"])
    units = frame["subject"].to_numpy() if group else np.arange(len(frame))

    def apart(*splits):
        sets = [set(units[list(rows)]) for rows in splits]
        return sum(map(len, sets)) == len(set().union(*sets))

    for rows in (rows for kind in ("fit", "fit_scaler", "tune", "_lesson") for rows in seen[kind]):
        assert apart(rows, tested)
        assert "U" not in frame["label"].gather(list(rows))
    assert set(seen["fit_novelty"]) <= set(map(len, seen["fit_scaler"]))
    assert all(apart(*pair) for pair in seen["_masses"] + seen["_distances"])
    assert all(apart(tested, *splits) for splits in seen["teach"])
    assert [bool(rows) for rows in seen["teach"][-1]] == [True] * 3


def test_tuned_policies_score_at_chance_on_random_labels():
    text = """
evidence classifier ExtraTreesClassifier with n_estimators=4
policy tuned = reject by betP below auto then argmax betP
policy sets = argmax pl over 2^Θ with r=auto
tune tuned to minimise risk subject to rejected <= 70%
tune sets to maximise accuracy
study folds 3
"""
    comparison = run(text, blobs(900, "AB", gap=0))
    assert comparison["tuned"].metrics["risk"].value == pytest.approx(0.5, abs=0.07)
    assert comparison["sets"].metrics["accuracy"].value == pytest.approx(0.5, abs=0.05)
    assert min(comparison["tuned"].goal.reached["risk"]) > 0.35
