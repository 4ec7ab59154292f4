"""Numbers as they are written in the results."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def written(values: ArrayLike) -> Any:
    """Nested lists, rounded so that the order of a sum does not show, with None for what is not finite."""
    values = np.asarray(values, np.float64)
    with np.errstate(over="ignore"):
        rounded = values.round(12) + 0.0
    cells = rounded.astype(object)
    cells[~np.isfinite(rounded)] = None
    return cells.tolist()
