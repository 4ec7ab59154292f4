"""A whole study beside its floor: scikit-learn's cross-validation of the bare classifier, which gives only labels."""

import numpy as np
import polars as pl

import demur
from tests.benchmarks.harness import Race, benchmark, same


def bare_classifiers():
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.svm import SVC

    return {
        "svm": SVC(),
        "svm with strategy=ovr": OneVsRestClassifier(SVC()),
        "logistic": LogisticRegression(max_iter=2000),
        "knn with k=7": KNeighborsClassifier(7),
        "classifier RandomForestClassifier with n_estimators=20": RandomForestClassifier(20, random_state=0),
    }


def study_race(evidence, classifier, features, labels):
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    table, text = pl.DataFrame(features).with_columns(label=labels), f"evidence {evidence}\npolicy plain = argmax betP"

    def as_accurate(comparison, predicted):
        """The folds are drawn apart, so the answers are alike and not equal."""
        same([comparison["plain"].metrics["accuracy"].value], [np.mean(predicted == labels)], len(labels) ** -0.5)

    return Race(
        f"5 folds of `{evidence.removeprefix('classifier ').partition(' with n_')[0]}`, {len(labels):,} rows",
        "`cross_val_predict`",
        0.5,
        lambda: demur.run(text, table, jobs=1),
        lambda: cross_val_predict(make_pipeline(StandardScaler(), classifier), features, labels),
        len(labels),
        len(labels),
        as_accurate,
    )


@benchmark
def studies():
    from sklearn.datasets import make_classification

    for rows in (1000, 10_000):
        features, labels = make_classification(rows, 30, n_informative=12, n_classes=5, class_sep=2, random_state=5)
        for evidence, classifier in bare_classifiers().items():
            yield study_race(evidence, classifier, features, labels)
