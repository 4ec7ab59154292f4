"""The operator models. Importing this package registers the built-in ones."""

from demur_dsl.operators import (
    answers,
    argmax,
    cutting,
    data,
    evidence,
    flow,
    image_features,
    projections,
    reject,
    study,
    textures,
    trisect,
    verification,
)

__all__ = [
    "answers",
    "argmax",
    "cutting",
    "data",
    "evidence",
    "flow",
    "image_features",
    "projections",
    "reject",
    "study",
    "textures",
    "trisect",
    "verification",
]
