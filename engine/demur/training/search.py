"""Finds the best point of a grid whose points are costly to rank."""

from collections.abc import Callable, Iterator
from itertools import combinations, product
from math import prod
from typing import Any

import numpy as np

_EXHAUSTIVE = 600
_FIRST_GRID = 150
_STARTS = 3

Point = tuple[int, ...]
"""A place among the candidates of each axis."""


def search(sizes: list[int], rank: Callable[[Point], Any]) -> Point:
    """Every point of a small grid. Of a large one, a coarse grid and then ever smaller moves from its best points."""
    if prod(sizes) <= _EXHAUSTIVE:
        return min(product(*map(range, sizes)), key=rank)
    count = max(int(_FIRST_GRID ** (1 / max(len(sizes), 1))), 2)
    coarse = [np.unique(np.linspace(0, size - 1, count).round().astype(int)).tolist() for size in sizes]
    grid = product(*coarse) if count ** len(sizes) <= 4 * _FIRST_GRID else zip(*coarse, strict=False)
    ends = []
    for point in sorted(grid, key=rank)[:_STARTS]:
        reach = 1 / count
        while reach * max(sizes, default=0) >= 0.5:
            better = min(_moves(point, sizes, reach), key=rank)
            point, reach = (better, reach) if rank(better) < rank(point) else (point, reach / 2)
        ends.append(point)
    return min(ends, key=rank)


def _moves(point: Point, sizes: list[int], reach: float) -> Iterator[Point]:
    """Two values move at once, to follow a constraint."""
    for moved in combinations(range(len(sizes)), min(len(sizes), 2)):
        for signs in product((-1, 0, 1), repeat=len(moved)):
            place = list(point)
            for axis, sign in zip(moved, signs, strict=True):
                place[axis] = min(max(point[axis] + sign * max(round(reach * sizes[axis]), 1), 0), sizes[axis] - 1)
            yield tuple(place)
