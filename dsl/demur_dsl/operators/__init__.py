"""The operator models. Importing this package registers the built-in ones."""

from demur_dsl.operators import (
    answers,
    argmax,
    cutting,
    data,
    evidence,
    flow,
    gradients,
    image_features,
    projections,
    reject,
    scan,
    study,
    textures,
    trisect,
    verification,
    wavelets,
)

__all__ = [
    "answers",
    "argmax",
    "cutting",
    "data",
    "evidence",
    "flow",
    "gradients",
    "image_features",
    "projections",
    "reject",
    "scan",
    "study",
    "textures",
    "trisect",
    "verification",
    "wavelets",
]
