"""A sweep of 100 reject thresholds: beside scikit-fallback, and beside a study of one threshold."""

import numpy as np
import polars as pl

import demur
from tests.benchmarks.harness import Race, benchmark, least_seconds, same

THRESHOLDS = np.arange(100) / 100
POLICY = "policy sweep = reject by betP below {} then argmax betP\n"
SWEEP, SINGLE = POLICY.format("each 0..0.99 step 0.01"), POLICY.format(0.5)
GIVEN = 'evidence probabilities "p_*"\n'
ROWS = 1_000_000


@benchmark
def sweeps():
    for classes in (10, 3):
        shares, truth = _calibrated(classes)
        frame = pl.DataFrame({f"p_{label}": column for label, column in enumerate(shares.T)} | {"label": truth})
        demur.run(GIVEN + SWEEP, frame[:1000])  # Imports are no part of the work.
        yield from _beside_the_peer(frame, shares, truth)
        yield _beside_one_policy(f"{classes} given probabilities", GIVEN, frame, ROWS)
    yield _beside_one_policy("an SVM on digits", "data builtin digits\n", None, 1797)


def _calibrated(classes):
    random = np.random.default_rng(classes)
    shares = random.dirichlet(np.full(classes, 0.2), ROWS)
    return shares, (shares.cumsum(axis=1)[:, :-1] < random.random((ROWS, 1))).sum(axis=1)


def _beside_the_peer(frame, shares, truth):
    """Both sides score every threshold on every row. The peer's scorer only counts, which is its quickest."""
    from skfb.estimators import ThresholdFallbackClassifierCV
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.model_selection import KFold

    class Given(ClassifierMixin, BaseEstimator):
        def fit(self, features, labels):
            self.classes_ = np.arange(features.shape[1])
            return self

        def predict_proba(self, features):
            return features

        def predict(self, features):
            return features.argmax(axis=1)

    def accuracy(labels, answers):
        return np.mean(labels == answers)

    def theirs():
        options = {"thresholds": THRESHOLDS, "cv": KFold(5), "scoring": accuracy, "fallback_mode": "return"}
        return ThresholdFallbackClassifierCV(Given(), **options).fit(shares, truth).cv_scores_.mean(axis=1)

    def check(table, expected):
        same(table["accuracy"], expected)

    sentence, count = SWEEP.partition("=")[2], shares.shape[1]
    ways = {
        "`demur.evaluate`": lambda: demur.evaluate(sentence, demur.Masses(shares, range(count)), truth),
        "a whole study": lambda: demur.run(GIVEN + SWEEP, frame, jobs=1).to_frame(),
    }
    seconds, expected = least_seconds(theirs)
    for way, ours in ways.items():
        work = f"100 thresholds, {count} classes, {way}"
        yield Race(work, "scikit-fallback", 100, ours, lambda: expected, ROWS, ROWS, check, seconds)


def _beside_one_policy(evidence, opening, frame, rows):
    def check(swept, single):
        same([swept["sweep[below=0.5]"].metrics["error"].value], [single["sweep"].metrics["error"].value])

    sweep, single = (lambda text=text: demur.run(opening + text, frame, jobs=1) for text in (SWEEP, SINGLE))
    return Race(f"100 thresholds, {evidence}", "Demur, one threshold", 0.667, sweep, single, rows, rows, check)
