"""Denœux's cautious rule, for sources that may share their evidence: the least of their conjunctive weights.

A weight differs from 1 only on an intersection of focal elements, so sparse sources need only those.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from demur.arrays import Floats, blocks, require_memory
from demur.belief.gauges import ignorance
from demur.belief.masses import Masses
from demur.belief.measures import DENSE_CLASSES, matrix
from demur.faults import Faults
from demur_dsl.errors import TooLargeError
from demur_dsl.frame import Frame

DOGMATIC = "the cautious rule needs mass on Θ in every source; discount them first"
_MOST_ELEMENTS = 2048


class Lattice:
    """Non-empty elements that are closed under intersection, Θ last, with sums over supersets and their inverse."""

    def __init__(self, frame: Frame, elements: tuple[int, ...]) -> None:
        self.elements, self._dense = elements, frame.exclusive and frame.size > 6 and len(elements) == frame.theta
        self._places = {element: place for place, element in enumerate(elements)}
        if not self._dense:
            zeta = matrix(frame, "bel", elements, elements).T
            self._matrices = {1: np.ascontiguousarray(zeta), -1: np.linalg.inv(zeta).round()}

    def transform(self, values: Floats, sign: int) -> Floats:
        if not self._dense:
            return np.asarray(self._matrices[sign] @ values)
        from demur.belief.dense import sum_supersets

        table = np.zeros((values.shape[1], len(values) + 1))
        table[:, 1:] = values.T
        sum_supersets(table, float(sign))
        return table[:, 1:].T

    def log_weights(self, masses: Masses) -> Floats:
        """Elements × rows. The entry of Θ is no weight, and only scales a row."""
        values = masses.weights
        if masses.elements != self.elements:
            values = np.zeros((len(self.elements), len(masses)), order="F" if self._dense else "C")
            values[[self._places[element] for element in masses.elements]] = masses.weights
        return self.transform(0 - np.log(np.maximum(self.transform(values, 1), 1e-300)), -1)


@lru_cache(maxsize=8)
def lattice(frame: Frame, focal: frozenset[int]) -> Lattice:
    can_be_dense = frame.exclusive and frame.size <= DENSE_CLASSES
    closure = {frame.theta}
    for element in focal:
        closure |= {element & other for other in closure} - {0}
        if can_be_dense and len(closure) ** 2 > 16 * frame.size << frame.size:
            return Lattice(frame, tuple(range(1, frame.theta + 1)))
        if len(closure) > _MOST_ELEMENTS and not can_be_dense:
            raise TooLargeError(
                f"the cautious rule on these sources needs more than {_MOST_ELEMENTS:,} focal elements; "
                "use `mean` or `murphy`, or fewer classes"
            )
    return Lattice(frame, tuple(sorted(closure, key=lambda element: (element.bit_count(), element))))


def cautious(sources: Sequence[Masses]) -> tuple[tuple[int, ...], Floats, Faults | None]:
    """The elements, their normalised masses, and the rows on which the rule is undefined."""
    space = lattice(sources[0].frame, frozenset(element for source in sources for element in source.elements))
    count, size = len(sources[0]), len(space.elements)
    require_memory(count * size, f"{count:,} rows of {size:,} fused masses", "fuse fewer rows at a time")
    weights, dogmatic = np.empty((size, count), order="F" if size > 64 else "C"), np.zeros(count, bool)
    for rows in blocks(count, 2 * size, least=16):
        least = np.full((1, 1), np.inf)
        for source in (source.take(rows) for source in sources):
            least = np.minimum(least, space.log_weights(source))
            dogmatic[rows] |= ignorance(source) == 0
        logs = space.transform(least, 1)
        fused = np.maximum(space.transform(np.exp(logs.min(axis=0) - logs), -1), 0)
        np.divide(fused, fused.sum(axis=0), out=weights[:, rows])
    return space.elements, weights, Faults.where(dogmatic, DOGMATIC)
