from typing import ClassVar

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import accuracy_score
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import demur
from demur import PolicyClassifier
from tests.shipping.rows import make_rows

ROWS = make_rows(150, seed=0)
FRAME = ROWS.select("^x_.*$")
X, Y = FRAME.to_numpy(), ROWS["label"].to_numpy().astype(str)
SURE = "reject by betP below 0.8 then argmax betP"


@parametrize_with_checks([PolicyClassifier(), PolicyClassifier("argmax betP", LogisticRegression())])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_the_default_evidence_is_that_of_fit():
    policy = "reject by novelty with rate=10% then conformal with coverage=80%"
    rows = FRAME.with_columns(label=np.arange(150) % 3)
    found = PolicyClassifier(policy).fit(FRAME, rows["label"]).decide(FRAME).to_frame()
    assert found.equals(demur.fit(f"policy p = {policy}", data=rows).apply(rows).to_frame())


@pytest.mark.parametrize(
    "classes",
    [
        ["cat", "reject", "-1"],
        ["a", "b", "<undecided>"],
        ["a", "b", "c"],
        [-1, -2, 0],
        np.uint8([0, 1, 255]),
        [True, False],
    ],
)
def test_no_answer_is_never_taken_for_a_class(classes):
    y = np.array(classes)[np.arange(150) % 3 % len(classes)]
    fitted = PolicyClassifier(SURE, GaussianNB()).fit(X, y)
    rows = np.vstack([X[:-1], np.full(4, np.nan)])
    found, outcome = fitted.predict(rows), fitted.decide(rows).outcome
    assert set(outcome) == {"decided", "rejected", "invalid"}
    assert fitted.no_class_ not in y.tolist()
    assert set(found[outcome != "decided"].tolist()) == {fitted.no_class_}
    assert accuracy_score(y, found) == pytest.approx(fitted.score(rows, y))
    assert np.isnan(fitted.predict_proba(rows)[-1]).all()


def test_sets_are_no_class_and_score_is_u65():
    fitted = PolicyClassifier("conformal with coverage=97%", GaussianNB()).fit(X, Y)
    sets = fitted.predict_set(X)
    sizes, holds = sets.sum(axis=1), (sets & (Y[:, None] == fitted.classes_)).any(axis=1)
    assert (sizes > 1).any()
    assert ((fitted.predict(X) == fitted.no_class_) == (sizes != 1)).all()
    assert fitted.score(X, Y) == pytest.approx((holds * np.array([0, 1, 0.65, 1.6 / 3 - 0.6 / 9])[sizes]).mean())


def test_a_search_reaches_the_estimator_and_the_params_of_the_policy():
    policy = PolicyClassifier("reject by betP below t then argmax betP", SVC(), params={"t": 0.9})
    grid = {"policyclassifier__estimator__C": [1e-6, 1], "policyclassifier__params__t": [0.99, 0.3]}
    search = GridSearchCV(make_pipeline(StandardScaler(), policy), grid, cv=2, error_score="raise").fit(X, Y)
    assert search.best_params_["policyclassifier__params__t"] == 0.3
    assert len(set(search.cv_results_["mean_test_score"])) > 2
    assert policy.params == {"t": 0.9}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("table", [FRAME, pd.DataFrame(X, columns=FRAME.columns)], ids=["polars", "pandas"])
@pytest.mark.parametrize("kind", [LogisticRegression, RidgeClassifier])
def test_a_fitted_estimator_is_never_fitted_again(table, kind, monkeypatch):
    trained = kind().fit(table, Y)
    monkeypatch.setattr(kind, "fit", lambda *_: pytest.fail("refitted"))
    policy = "reject by betP with rate=20% then argmax betP"
    for each in (PolicyClassifier(policy, FrozenEstimator(trained)), PolicyClassifier(policy, trained, prefit=True)):
        found = clone(each).fit(table, Y).predict(table)
        answered = found != "<undecided>"
        assert answered.sum() == 121  # The rank of a conformal quantile: ⌈151 × 0.8⌉.
        assert (found == trained.predict(table))[answered].all()


def test_every_row_calibrates_fitted_probabilities():
    trained = GaussianNB().fit(X[:60], Y[:60])
    fitted = PolicyClassifier("conformal with coverage=90%", trained, prefit=True).fit(X[60:69], Y[60:69])
    own = trained.predict_proba(X[60:69])[Y[60:69, None] == trained.classes_]
    assert list(fitted.learned_.values()) == pytest.approx([1 - own.min()])
    assert fitted.predict_proba(X) == pytest.approx(trained.predict_proba(X))


class Spy(GaussianNB):
    """Its last column is the group."""

    overlaps: ClassVar[list[int]] = []

    def fit(self, X, y):
        self.groups_ = set(X[:, -1])
        return super().fit(X[:, :-1], y)

    def predict_proba(self, X):
        self.overlaps.append(len(self.groups_ & set(X[:, -1])))
        return super().predict_proba(X[:, :-1])


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize(
    ("sentence", "goal"),
    [
        ("reject by betP below auto then argmax betP", "minimise error subject to rejected <= 30%"),
        ("reject by betP with rate=10% then conformal with coverage=80%", None),
    ],
)
def test_no_threshold_is_set_on_a_row_or_group_that_the_estimator_saw(sentence, goal, grouped):
    groups = np.arange(150) // (5 if grouped else 1)
    Spy.overlaps.clear()
    policy = PolicyClassifier(sentence, Spy(), goal=goal)
    policy.fit(np.column_stack([X, groups]), Y, groups=groups if grouped else None)
    assert len(Spy.overlaps) > 2
    assert not any(Spy.overlaps)
    assert policy.goal_.feasible if goal else policy.goal_ is None


def test_novelty_reads_the_features():
    fitted = PolicyClassifier("reject by novelty with rate=5% then argmax betP", GaussianNB()).fit(X, Y)
    assert fitted.decide([X[0], X[0] + 30]).outcome.tolist() == ["decided", "rejected"]


def test_the_text_of_a_file_may_choose_the_evidence():
    text = 'features two = columns "x_0", "x_1"\nevidence knn\npolicy p = argmax betP'
    fitted = PolicyClassifier(text).fit(FRAME, Y)
    assert (fitted.predict(FRAME.with_columns(x_3=pl.lit(99))) == fitted.predict(FRAME)).all()


@pytest.mark.parametrize(
    ("classifier", "message"),
    [
        (PolicyClassifier(SVC()), "the policy comes first"),
        (PolicyClassifier("argmax betP over"), "error"),
        (PolicyClassifier("argmax pl over 2^Θ with r=each [0.3, 0.5]"), "takes one policy"),
        (PolicyClassifier("evidence knn\npolicy p = argmax betP", SVC()), "`estimator` is the evidence"),
        (PolicyClassifier(SURE, SVC(), prefit=True), "`prefit` needs"),
        (PolicyClassifier(SURE, SVC(decision_function_shape="ovo")), "not each pair"),
        (PolicyClassifier(SURE, GaussianNB().fit(X, Y == "cat"), prefit=True), "the estimator does not know"),
    ],
)
def test_bad_arguments_get_a_message(classifier, message):
    with pytest.raises(demur.DemurError, match=message):
        classifier.fit(X, Y)
