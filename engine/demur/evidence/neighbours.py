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
    # Padded with rows that are never near, to be dealt evenly into bundles.
    depth = max(int((len(known) / k) ** 0.5 / 2), 1)
    table = np.zeros((known.shape[1] + 1, -(-len(known) // depth) * depth))
    table[-1, len(known) :] = 1e300
    table[:-1, : len(known)], table[-1, : len(known)] = -2 * grid.T, np.einsum("ij,ij->i", grid, grid)
    places, squares = np.empty((len(queries), k), np.intp), np.empty((len(queries), k))
    for rows in blocks(len(queries), len(known), least=32):
        points = np.round((queries[rows] - origin) / unit)
        places[rows] = _least(np.column_stack([points, np.ones(len(points))]) @ table, k, depth)
        steps = known[places[rows]] - queries[rows, None]
        squares[rows] = np.einsum("ijk,ijk->ij", steps, steps)
    return places, squares


def _least(ranks: Floats, k: int, depth: int) -> Ints:
    """The places of each line's k least. They lie in the k bundles whose own least are least, which one pass finds."""
    count, lines = ranks.shape[1] // depth, np.arange(len(ranks))[:, None]
    bundles = np.argpartition(ranks.reshape(-1, depth, count).min(axis=1), k - 1, axis=1)[:, :k]
    members = (bundles[:, :, None] + count * np.arange(depth)).reshape(len(ranks), -1)
    return np.take_along_axis(members, np.argpartition(ranks[lines, members], k - 1, axis=1)[:, :k], axis=1)
