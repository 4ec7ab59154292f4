import numpy as np
import polars as pl
import pytest
from sklearn import datasets
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from demur_dsl.errors import DemurError
from tests.evidence.fitting import fitted
from tests.study.samples import PLAIN, blobs, probabilities, run

UNDER = {
    "svm": SVC(),
    "svm with strategy=ovr": OneVsRestClassifier(SVC()),
    "svm with kernel=linear": SVC(kernel="linear"),
    "knn": KNeighborsClassifier(),
    "logistic": LogisticRegression(max_iter=2000),
    "classifier GaussianNB": GaussianNB(),
    "classifier RidgeClassifier": RidgeClassifier(),
}


@pytest.mark.parametrize("name", ["digits", "breast_cancer"])
@pytest.mark.parametrize("evidence", UNDER)
def test_argmax_is_as_accurate_as_the_classifier_under_it(name, evidence):
    comparison = run(f"data builtin {name}\nevidence {evidence}\n{PLAIN}study holdout 60%")
    features, truth = getattr(datasets, f"load_{name}")(return_X_y=True)
    tested = np.isin(np.arange(len(truth)), comparison.decisions()["row"])
    model = make_pipeline(StandardScaler(), UNDER[evidence]).fit(features[~tested], truth[~tested])
    assert comparison["plain"].metrics["accuracy"].value >= model.score(features[tested], truth[tested]) - 0.015


@pytest.mark.parametrize("evidence", ["svm", "knn with k=3", "logistic"])
def test_two_hundred_classes(evidence):
    frame = blobs(1000, [f"c{number}" for number in range(200)], gap=0, features=8)
    centres = np.tile(np.random.default_rng(1).normal(0, 8, (200, 8)), (5, 1))
    frame = frame.with_columns(pl.col(f"x{i}") + pl.Series(centres[:, i]) for i in range(8))
    # One training group leaves no inner split to fit again on, which keeps the test short.
    data = {"train": frame[:800].with_columns(subject=0), "test": frame[800:].with_columns(subject=1)}
    assert (
        run(f"evidence {evidence}\n{PLAIN}study split with group=subject", data)["plain"].metrics["accuracy"].value
        > 0.9
    )


def test_probabilities_and_logits_bind_by_name():
    frame = probabilities(30).select("p_C", "label", "p_A", "p_B")
    logits = frame.with_columns(pl.col("^p_.*$").log() * 2 + 1000)
    for masses, _ in (fitted('probabilities "p_*"', frame), fitted('logits "p_*" with temperature=2', logits)):
        for name in "ABC":
            np.testing.assert_allclose(masses.mass(name), frame[f"p_{name}"])


def test_masses_may_name_unions_and_a_bad_row_is_invalid():
    frame = pl.DataFrame({"m_A|B": [0.5, 0.333, 0.9], "m_C": [0.2, 0.333, 0.9], "m_Θ": [0.3, 0.333, 0.9]})
    masses, _ = fitted('masses "m_*"', frame.with_columns(label=pl.Series(list("ABC"))))
    np.testing.assert_allclose(masses.pl("A"), [0.8, 2 / 3, np.nan])


def test_a_missing_column_is_named():
    with pytest.raises(DemurError, match="no column `p_B`"):
        fitted('probabilities "p_*"', probabilities(30).drop("p_B"))
