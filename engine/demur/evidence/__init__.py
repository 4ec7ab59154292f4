"""From features to masses. Importing this package registers the built-in kinds of evidence."""

from demur.evidence import classifier, closest, derived, given, knn, logistic, matchers, scored, svm, wavelet_network

__all__ = [
    "classifier",
    "closest",
    "derived",
    "given",
    "knn",
    "logistic",
    "matchers",
    "scored",
    "svm",
    "wavelet_network",
]
