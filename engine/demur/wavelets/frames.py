"""Frames, their duals, and the one ordered basis of which every network is a beginning."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from demur.arrays import Floats
from demur.wavelets.library import library

_INDEPENDENT = 0.03
"""A candidate of which less than this lies outside the wavelets before it depends on them."""


def frame_bounds(family: Floats) -> tuple[float, float]:
    """The tightest A and B with A‖f‖² ≤ Σ⟨f, ψ⟩² ≤ B‖f‖², for functions × samples. It is a frame if A > 0."""
    values = np.linalg.eigvalsh(family.T @ family)
    return float(values[0]) if values[0] > 1e-14 * values[-1] else 0.0, float(values[-1])


def dual_frame(family: Floats) -> Floats:
    """The functions whose products with f are its weights in the `family`. An independent one is biorthogonal to it."""
    return np.asarray(np.linalg.pinv(family).T)


@dataclass(frozen=True, eq=False)
class Basis:
    wavelets: Floats
    """Nodes × pixels, in the order in which they join a network."""
    orthonormal: Floats
    """The first k of these span the first k wavelets, for every k."""

    @cached_property
    def to_weights(self) -> Floats:
        """Triangular: its first k lines turn orthonormal coordinates into the weights of the first k wavelets."""
        return np.tril(np.linalg.inv(np.tril(self.wavelets @ self.orthonormal.T)))


@cache
def basis(side: int, p: float = 3, order: int = 1) -> Basis:
    """The library's candidates, less each that depends on those before it."""
    candidates, kept = library(side, p, order), list[int]()
    orthonormal = np.zeros((side * side, side * side))
    for place, candidate in enumerate(candidates):
        known = orthonormal[: len(kept)]
        rest = candidate - known @ candidate @ known
        if np.linalg.norm(rest) > _INDEPENDENT:
            rest -= known @ rest @ known  # Once more, for what rounding left.
            orthonormal[len(kept)] = rest / np.linalg.norm(rest)
            kept.append(place)
            if len(kept) == side * side:
                break
    return Basis(candidates[kept], orthonormal[: len(kept)])
