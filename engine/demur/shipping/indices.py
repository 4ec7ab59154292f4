"""Checks the indices and sizes that scikit-learn's compiled code follows without checking them.

skops vouches for an object's type only: a tree whose child lies outside it would load, and crash when asked.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.ensemble import BaggingClassifier, GradientBoostingClassifier
from sklearn.ensemble._hist_gradient_boosting.predictor import TreePredictor
from sklearn.neighbors._base import NeighborsBase
from sklearn.svm import SVC, NuSVC
from sklearn.tree._tree import Tree

from demur.arrays import Bools, Ints


def drop_search_trees(estimator: Any) -> Any:
    """k-d and ball trees are not saved: building them again is safer than checking them."""
    for part, _ in _parts(estimator, 0):
        if isinstance(part, NeighborsBase):
            part._tree = None
    return estimator


def make_sound(estimator: Any, width: int) -> None:
    """Refuses what would read out of bounds on rows of `width` features, and builds the search trees."""
    for part, seen in _parts(estimator, width):
        if isinstance(part, NeighborsBase):
            part.fit(part._fit_X, part.classes_[part._y] if hasattr(part, "classes_") else None)
        elif not _is_sound(part, seen):
            raise ValueError(f"a `{type(part).__name__}` has indices or sizes that do not fit together")


def _parts(value: Any, width: int) -> Iterator[tuple[Any, int]]:
    """Every object, after those inside it, with the fewest features that it could be handed."""
    if isinstance(value, np.ndarray):
        value = value.ravel().tolist() if value.dtype.hasobject else []
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _parts(each, width)
    elif type(value).__module__.startswith("sklearn."):
        subsets = value.estimators_features_ if isinstance(value, BaggingClassifier) else ()
        width = min([width, *(np.arange(width)[subset].size for subset in subsets if width)])
        yield from _parts(getattr(value, "__dict__", None), width)
        yield value, width


def _is_sound(part: Any, width: int) -> bool:
    if isinstance(part, Tree):
        if not 0 < part.node_count == part.capacity or part.max_n_classes < 1:
            return False
        return _is_tree(part.children_left != -1, part.children_left, part.children_right, part.feature, width)
    if isinstance(part, TreePredictor):
        nodes = part.nodes
        splits = nodes["is_leaf"] == 0, nodes["left"], nodes["right"], nodes["feature_idx"]
        return not nodes["is_categorical"].any() and _is_tree(*splits, width)
    if isinstance(part, GradientBoostingClassifier):
        outputs = part._raw_predict_init(np.zeros((1, part.n_features_in_), np.float32)).shape[1]
        stages = part.estimators_
        return stages.shape[1:] == (outputs,) and all(isinstance(each.tree_, Tree) for each in stages.flat)
    return not isinstance(part, SVC | NuSVC) or _is_machine(part, width)


def _is_tree(inner: Bools, left: Ints, right: Ints, feature: Ints, width: int) -> bool:
    """Children come after their parent, so every descent ends."""
    children, tested = np.array([left[inner], right[inner]]), feature[inner]
    inside = (children > np.flatnonzero(inner)) & (children < len(inner))
    return bool(len(inner) and inside.all() and ((tested >= 0) & (tested < width)).all())


def _is_machine(svc: Any, width: int) -> bool:
    counts = svc._n_support
    vectors, pairs = int(counts.sum()), len(counts) * (len(counts) - 1) // 2
    platt = (pairs if hasattr(svc, "predict_proba") else len(svc._probA),)
    shapes = [each.shape for each in (svc.support_, svc.support_vectors_, svc._dual_coef_, svc._intercept_)]
    return bool(
        svc.kernel in ("linear", "poly", "rbf", "sigmoid")
        and svc._impl == type(svc)._impl
        and not svc._sparse
        and pairs
        and (counts >= 0).all()
        and shapes == [(vectors,), (vectors, width), (len(counts) - 1, vectors), (pairs,)]
        and svc._probA.shape == svc._probB.shape == platt
        and platt in ((0,), (pairs,))
    )
