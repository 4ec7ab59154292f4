"""From features to masses. Importing this package registers the built-in kinds of evidence."""

from demur.evidence import classifier, derived, given, knn, logistic, matchers, scored, svm

__all__ = ["classifier", "derived", "given", "knn", "logistic", "matchers", "scored", "svm"]
