"""Linear maps that follow other features, and are fitted on training rows."""

from typing import Literal

from demur_dsl.operators.base import Auto, Count, OpenShare, Operator, Share, argument, operator, option


class Projection(Operator):
    """It stands after `then`. At the start of a statement it follows `columns`."""

    kind = "features"


@operator
class Pca(Projection):
    """The principal components of the features before it."""

    op: Literal["pca"] = "pca"
    keep: Count | OpenShare = argument("how many to keep, or the share of the variance", 0.95)


@operator
class Lda(Projection):
    """Fisher's discriminant directions of the features before it, for the classes or the enrolled clients."""

    op: Literal["lda"] = "lda"
    keep: Count | None = argument("how many to keep; by default one fewer than the classes", None)
    shrinkage: Share | Auto = option("how far the scatter within classes is drawn towards a sphere", "auto")
