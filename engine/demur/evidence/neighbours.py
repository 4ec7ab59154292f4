"""Nearest neighbours that do not depend on which rows are asked for together."""

import numpy as np

from demur.arrays import Floats, Ints, blocks

_TREE_FEATURES = 8
"""Up to this many features a k-d tree beats matrix products."""


def nearest(known: Floats, queries: Floats, k: int) -> tuple[Ints, Floats]:
    """For queries × k: the places of the nearest known rows, in no order, and their squared distances."""
    k = min(k, len(known))
    if known.shape[1] <= _TREE_FEATURES:
        from scipy.spatial import KDTree

        distances, places = KDTree(known).query(queries, [*range(1, k + 1)])
        return np.minimum(places, len(known) - 1), distances**2
    # On a grid of integers the products are exact, so equally near rows tie the same way in any batch.
    origin = known.mean(axis=0)
    unit = max(float(np.linalg.norm(known - origin, axis=1).max()), 1e-100) / 2**23
    grid = np.round((known - origin) / unit)
    table = np.vstack([-2 * grid.T, (grid**2).sum(axis=1)])
    places, squares = np.empty((len(queries), k), np.intp), np.empty((len(queries), k))
    for rows in blocks(len(queries), len(known), least=32):
        points = np.round((queries[rows] - origin) / unit)
        ranks = np.column_stack([points, np.ones(len(points))]) @ table
        lines = np.arange(len(points))
        if k > 16:
            places[rows] = np.argpartition(ranks, k - 1, axis=1)[:, :k]
        for column in range(k if k <= 16 else 0):
            places[rows, column] = ranks.argmin(axis=1)
            ranks[lines, places[rows, column]] = np.inf
        squares[rows] = ((known[places[rows]] - queries[rows, None]) ** 2).sum(axis=2)
    return places, squares
