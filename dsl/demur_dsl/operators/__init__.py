"""The operator models. Importing this package registers the built-in ones."""

from demur_dsl.operators import (
    answers,
    argmax,
    data,
    evidence,
    flow,
    image_features,
    projections,
    reject,
    study,
    trisect,
    verification,
)

__all__ = [
    "answers",
    "argmax",
    "data",
    "evidence",
    "flow",
    "image_features",
    "projections",
    "reject",
    "study",
    "trisect",
    "verification",
]
