"""The χ² kernel for histograms, and for several joined (Zhang, Marszałek, Lazebnik and Schmid, "Local features and
kernels for classification of texture and object categories: a comprehensive study").

    K(x, y) = exp(−mean over views of γ·χ²(x, y)),    χ²(x, y) = Σ (x − y)² / (x + y)

By default each view's γ is 1 / its mean distance among the training rows, so that no view counts for its units.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Floats, require_memory
from demur.jit import kernel
from demur.setting import State


def fit_chi2(features: Floats, widths: Sequence[int], gamma: float | None) -> tuple[State, Floats]:
    """What makes the kernel of new rows, and that of the training rows with each other."""
    require_memory(2 * len(features) ** 2, f"a χ² kernel on {len(features):,} rows", "use `kernel=rbf`, or fewer rows")
    # χ² is linear in the scale of its rows: one weight a column carries γ, and keeps single precision in range.
    weights, total = np.empty(features.shape[1]), np.zeros((len(features), len(features)))
    for start, end in pairwise(np.cumsum([0, *widths])):
        unit = float(features[:, start:end].max()) or 1
        rows = _single(features[:, start:end] / unit)
        distances = _distances(rows, rows, True)
        mean = float(distances.sum()) / (len(rows) * (len(rows) - 1))
        weight = (1 / (mean or 1) if gamma is None else gamma * unit) / len(widths)
        weights[start:end] = weight / unit
        total -= weight * distances
    return {"weights": weights, "histograms": _single(features * weights)}, np.exp(total, out=total)


def chi2_kernel(state: State, features: Floats) -> Floats:
    """Rows × the state's histograms."""
    return np.exp(-_distances(_single(features * state["weights"]), state["histograms"], False))


def _single(values: Floats) -> NDArray[np.float32]:
    """Twice as many divisions an instruction. Squares stay finite, and a row that far away has a kernel of 0 anyway."""
    return np.ascontiguousarray(values.clip(0, 1e15), np.float32)


@kernel
def _distances(rows: NDArray[np.float32], others: NDArray[np.float32], symmetric: bool) -> Floats:
    result, tiny = np.zeros((len(rows), len(others))), np.float32(1e-30)
    for start in range(0, len(others), 16):  # So many stay in the cache while all the rows pass.
        for i in range(start if symmetric else 0, len(rows)):
            for j in range(start, min(start + 16, i if symmetric else len(others))):
                total = np.float32(0)
                for k in range(rows.shape[1]):
                    gap = rows[i, k] - others[j, k]
                    total += gap * gap / (rows[i, k] + others[j, k] + tiny)
                result[i, j] = total
    return result + result.T if symmetric else result
