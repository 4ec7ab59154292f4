"""The margins of many binary support vector machines at once, as blocked matrix products."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from demur.arrays import ALL, Floats, Ints, blocks
from demur.setting import State
from demur_dsl.errors import InputError


def one_versus_one(svc: Any) -> State:
    """The arrays of a fitted SVC. The margin of pair (i, j) is positive for i, which scikit-learn's is not for two."""
    sign = -1 if len(svc.classes_) == 2 else 1
    if svc.kernel == "linear":
        return {"slopes": sign * svc.coef_, "offsets": sign * svc.intercept_}
    precomputed = svc.kernel == "precomputed"
    vectors = {"support": svc.support_} if precomputed else _augmented(svc.support_vectors_, svc._gamma)
    ends = np.cumsum([0, *svc.n_support_])
    return {**vectors, "duals": sign * svc.dual_coef_, "offsets": sign * svc.intercept_, "ends": ends}


def one_versus_rest(machines: Sequence[Any], features: Floats) -> State:
    """The same for one binary SVC a class, all trained on `features`. A vector that several share is visited once."""
    offsets = np.concatenate([svc.intercept_ for svc in machines])
    if machines[0].kernel == "linear":
        return {"slopes": np.vstack([svc.coef_ for svc in machines]), "offsets": offsets}
    rows = np.unique(np.concatenate([svc.support_ for svc in machines]))
    duals = np.zeros((len(machines), len(rows)))
    for dual, svc in zip(duals, machines, strict=True):
        dual[np.searchsorted(rows, svc.support_)] = svc.dual_coef_[0]
    precomputed = machines[0].kernel == "precomputed"
    vectors = {"support": rows} if precomputed else _augmented(features[rows], machines[0]._gamma)
    return {**vectors, "duals": duals, "offsets": offsets}


def on_features(machines: State, rows: Floats, kernel: str, gamma: float) -> State:
    """From machines on the kernel against some `rows` to the same on features, which need only the support vectors."""
    rest = {key: value for key, value in machines.items() if key != "support"}
    if kernel == "rbf":
        return rest | _augmented(rows[machines["support"]], gamma)
    # A margin is linear in the kernel, so the slopes are the margins, less offsets, of the columns of the rows.
    slopes = margins({**machines, "offsets": np.zeros_like(machines["offsets"])}, rows.T)
    return {key: value for key, value in rest.items() if key not in {"duals", "ends"}} | {"slopes": slopes}


def radial(rows: Floats, gamma: float) -> Floats:
    """The kernel between all the rows."""
    return _kernel(_augmented(rows, gamma), rows)(ALL)


def _augmented(vectors: Floats, gamma: float) -> State:
    """−γ‖x − v‖² is this matrix times (x, ‖x‖², 1). Centring first keeps the subtraction in it precise."""
    origin = vectors.mean(axis=0)
    vectors = vectors - origin
    matrix = gamma * np.column_stack([2 * vectors, -np.ones(len(vectors)), -(vectors**2).sum(axis=1)])
    return {"vectors": matrix, "origin": origin}


def margins(state: State, features: Floats) -> Floats:
    """Machines × rows. For a precomputed kernel, the features are its values against the training rows."""
    if "slopes" in state:
        return np.asarray(state["slopes"] @ features.T + state["offsets"][:, None])
    duals = state["duals"]
    ends = state.get("ends", np.array([0, duals.shape[1]])).tolist()
    result = np.empty((len(state["offsets"]), len(features)))
    first, second = np.triu_indices(len(ends) - 1, 1)
    for rows in blocks(len(features), duals.shape[1], least=192):
        count, kernel = len(features[rows]), _kernel(state, features[rows])
        sums = np.zeros((len(ends) - 1, len(duals), count))
        for total, (start, end) in zip(sums, pairwise(ends), strict=True):
            for part in blocks(end - start, count):
                vectors = slice(start + part.start, start + part.stop)
                total += duals[:, vectors] @ kernel(vectors)
        result[:, rows] = sums[first, second - 1] + sums[second, first] if "ends" in state else sums[0]
    result += state["offsets"][:, None]
    return result


def own_margins(state: State, features: Floats, place: int, entered: Ints) -> Floats:
    """The margins of only the machines that the class at `place` has `entered`: of n classes, n − 1 pairs, not all."""
    if "slopes" in state:
        return margins({key: state[key][entered] for key in ("slopes", "offsets")}, features)
    if "ends" not in state:
        return margins(state, features)
    # libsvm keeps, for each vector, its coefficient against every other class in turn. The class's own vectors
    # have none against it, so what is read for them here is dropped with `rivals`.
    duals, ends = state["duals"], state["ends"]
    start, end = ends[place : place + 2]
    against = np.concatenate([duals[place - 1, :start], duals[place % len(duals), start:]])
    rivals = np.arange(len(ends) - 1) != place
    result = np.empty((len(entered), len(features)))
    for rows in blocks(len(features), len(against), least=32):
        kernel = _kernel(state, features[rows])(ALL)
        theirs = np.add.reduceat(kernel * against[:, None], ends[:-1])
        result[:, rows] = duals[:, start:end] @ kernel[start:end] + theirs[rivals]
    return np.asarray(result + state["offsets"][entered, None])


def _kernel(state: State, features: Floats) -> Callable[[slice], Floats]:
    """Gives some support vectors × these rows."""
    if "support" in state:
        return lambda vectors: features[:, state["support"][vectors]].T
    import cv2  # Without AVX-512, NumPy's exp of doubles is six times slower, and is most of the work.

    centred = features - state["origin"]
    points = np.vstack([centred.T, np.einsum("ij,ij->i", centred, centred), np.ones(len(centred))])

    def radial(vectors: slice) -> Floats:
        exponents: Floats = state["vectors"][vectors] @ points
        return np.asarray(cv2.exp(exponents, exponents))

    return radial


def svm_margins(svc: Any, features: Any) -> Floats:
    """Rows × pairs for a fitted RBF or linear `SVC`, in the order of its `decision_function` with `"ovo"`.

    The margin of a pair is positive for its first class, with two classes as with more.
    """
    features = np.atleast_2d(np.asarray(features, np.float64))
    if getattr(svc, "kernel", None) not in {"rbf", "linear"} or not hasattr(svc, "n_support_"):
        raise InputError("margins come from a fitted SVC with the `rbf` or `linear` kernel")
    if features.ndim != 2 or features.shape[1] != svc.n_features_in_:
        raise InputError(f"the SVC takes rows × {svc.n_features_in_} features, not the shape {features.shape}")
    return margins(one_versus_one(svc), features).T
