"""Conformal sets beside MAPIE. Both sides start from the same array of probabilities, and are already calibrated."""

import numpy as np

import demur
from tests.benchmarks.harness import Race, benchmark, same
from tests.benchmarks.inputs import CLASSES


@benchmark
def conformal():
    random = np.random.default_rng(0)
    shares = random.dirichlet(np.full(10, 0.3), 1_005_000)
    truth = (shares[:5000].cumsum(axis=1) < random.random((5000, 1))).sum(axis=1)
    for score in ("lac", "aps"):
        yield _race(score, shares[:5000], truth, shares[5000:])


def _race(score, seen, truth, shares):
    from mapie.classification import SplitConformalClassifier
    from sklearn.base import BaseEstimator, ClassifierMixin

    class Given(ClassifierMixin, BaseEstimator):
        def fit(self, features, labels):
            self.classes_, self.n_features_in_ = np.arange(10), 10
            return self

        def predict_proba(self, features):
            return features

        def predict(self, features):
            return features.argmax(axis=1)

    classes = CLASSES[:10]
    policy = demur.Policy(f"conformal with coverage=90%, score={score}")
    policy.fit(demur.Masses(seen, classes), np.array(classes)[truth])
    peer = SplitConformalClassifier(Given().fit(seen, truth), 0.9, score, prefit=True).conformalize(seen, truth)
    # MAPIE draws at random when it calibrates APS, and rounds its rank another way. With one threshold the sets agree.
    peer._mapie_classifier.conformity_scores_[:] = next(iter(policy.learned.values()))
    return Race(
        f"conformal sets, `score={score}`, 10 classes",
        "MAPIE",
        2,
        lambda: policy.decide(demur.Masses(shares, classes)).sets,
        lambda: peer.predict_set(shares)[1][..., 0],
        len(shares),
        len(shares),
        # MAPIE allows 1e-8 where Demur allows 1e-12, which moves a few rows in a million.
        lambda sets, expected: same([(sets != expected).any(axis=1).mean()], [0.0], 1e-5),
    )
