"""Dempster's rule on one source for each class against the rest, in product form.

The result has 2ⁿ focal sets, but it is a mixture of three simple things: mass on single classes, mass on Θ, and a
random set that holds each class independently (Barnett, "Computational methods for a mathematical theory of
evidence"). So bel and pl cost O(n) a row, and betP O(n²).
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from demur.arrays import Floats, Rows, pick, require_memory
from demur.belief.masses import Masses
from demur.belief.measures import DENSE_CLASSES, incidence
from demur.belief.status import Status
from demur.faults import TOTAL_CONFLICT, Faults
from demur_dsl.errors import TooLargeError
from demur_dsl.frame import Frame, Overlap


class OneVersusRest(Masses):
    def __init__(self, frame: Frame, overlap: Overlap, parts: Floats, status: Status, ordered: bool) -> None:
        """`ordered`: a class with more mass of its own is also likelier in the random set, so sorting ranks sets."""
        self.frame, self.overlap, self.status, self.ordered, self._parts = frame, overlap, status, ordered, parts
        self.own, self.chance = parts[: frame.size], parts[frame.size : -2]
        self.scale, self.theta = parts[-2:]

    @classmethod
    def fuse(cls, frame: Frame, overlap: Overlap, pro: Floats, contra: Floats, neither: Floats) -> Self:
        """From each source's mass on its class, on the rest, and on Θ; all classes × rows."""
        not_pro = contra + neither
        with np.errstate(divide="ignore", invalid="ignore"):
            chance = np.where(not_pro > 0, neither / not_pro, 0)
            log_own = np.log(pro) + _without_each(np.log(not_pro))
            log_scale = np.log(not_pro).sum(axis=0)
            log_sets = log_scale + np.log(-np.expm1(np.log1p(-chance).sum(axis=0)))
        top = np.maximum(log_own.max(axis=0), log_sets)
        dead = np.isneginf(top)
        top[dead] = 0
        own = np.exp(log_own - top)
        total = own.sum(axis=0) + np.exp(log_sets - top) + dead
        scale = np.exp(np.where(np.isneginf(log_sets), -np.inf, log_scale - top))
        agreement = np.where(dead, -np.inf, top + np.log(total))
        status = Status(Faults.where(dead, TOTAL_CONFLICT), log_agreement=lambda: agreement)
        ordered = bool(np.ptp(neither, axis=0).max(initial=0) < 1e-15)
        return cls(frame, overlap, np.vstack([own / total, chance, scale / total, dead]), status, ordered)

    def __len__(self) -> int:
        return int(self._parts.shape[1])

    def take(self, rows: Rows) -> Masses:
        return OneVersusRest(self.frame, self.overlap, pick(self._parts, rows), self.status.take(rows), self.ordered)

    def with_status(self, status: Status) -> Masses:
        return OneVersusRest(self.frame, self.overlap, self._parts, status, self.ordered)

    def discounted(self, reliability: float) -> Masses:
        theta = reliability * self.theta + (1 - reliability)
        parts = np.vstack([reliability * self.own, self.chance, reliability * self.scale, theta])
        return OneVersusRest(self.frame, self.overlap, parts, self.status, self.ordered)

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Masses:
        status = Status.stack([part.status for part in parts], [len(part) for part in parts])
        values = np.hstack([part._parts for part in parts])
        return cls(parts[0].frame, parts[0].overlap, values, status, all(part.ordered for part in parts))

    def measure(self, measure: str, elements: tuple[int, ...]) -> Floats:
        if measure == "mass" and elements == (self.frame.theta,):
            return np.asarray(self.scale * self.chance.prod(axis=0) + self.theta).reshape(1, len(self))
        if measure not in {"bel", "pl", "betP"}:
            return super().measure(measure, elements)
        holds = incidence(self.frame, elements).astype(np.float64)
        if measure == "betP":
            return np.asarray(
                holds @ (self.own + self.scale * self.chance * self._inverse_size() + self.theta / self.frame.size)
            )
        # A floor in place of log 0 keeps the matrix products finite.
        absent = np.log1p(-np.minimum(self.chance, 1 - 1e-16))
        meets = -np.expm1(holds @ absent)
        if measure == "pl":
            return np.asarray(holds @ self.own + self.scale * meets + np.outer(holds.any(axis=1), self.theta))
        inside = meets * np.exp((1 - holds) @ absent)
        return np.asarray(holds @ self.own + self.scale * inside + np.outer(holds.all(axis=1), self.theta))

    def best_sums(self, measure: str) -> Floats:
        """Sizes × rows: the bel or pl of the k best classes together. Only for masses that are `ordered`."""
        own = np.cumsum(np.sort(self.own, axis=0)[::-1], axis=0)
        absent = np.cumsum(np.log1p(-np.minimum(np.sort(self.chance, axis=0)[::-1], 1 - 1e-16)), axis=0)
        if measure == "pl":
            return np.asarray(own - self.scale * np.expm1(absent) + self.theta)
        own[-1] += self.theta
        return np.asarray(own - self.scale * np.expm1(absent) * np.exp(absent[-1] - absent))

    def _inverse_size(self) -> Floats:
        """E[1 / |X|] given that X holds the class: ∫₀¹ Π(1 − t + t·u) du over the others, which Gauss makes exact."""
        nodes, weights = np.polynomial.legendre.leggauss(self.frame.size // 2 + 1)
        total = np.zeros_like(self.chance)
        for node, weight in zip((1 - nodes) / 2, weights / 2, strict=True):
            factors = 1 - self.chance * node
            total += weight * factors.prod(axis=0) / factors
        return total

    @cached_property
    def elements(self) -> tuple[int, ...]:  # type: ignore[override]
        if self.frame.size > DENSE_CLASSES:
            raise TooLargeError(
                f"one-versus-rest evidence on {self.frame.size} classes has 2^{self.frame.size} focal sets, "
                "and this needs them all; use `strategy=ovo`, or decide with `bel`, `pl` or `betP` over 2^Θ"
            )
        return tuple(range(1, 1 << self.frame.size))

    @cached_property
    def weights(self) -> Any:  # type: ignore[override]
        what = f"{len(self):,} rows of one-versus-rest evidence on {len(self.elements):,} focal sets"
        require_memory(2 * len(self) * len(self.elements), what, "use `strategy=ovo`")
        sets = self.scale[None]
        for chance in self.chance:
            sets = np.vstack([sets * (1 - chance), sets * chance])
        sets[list(self.frame.singles)] += self.own
        sets[-1] += self.theta
        return sets[1:]


def _without_each(logs: Floats) -> Floats:
    """For each class the sum over the others, with no subtraction, as a term may be −∞."""
    others = np.zeros_like(logs)
    others[1:] = np.cumsum(logs[:-1], axis=0)
    others[:-1] += np.cumsum(logs[:0:-1], axis=0)[::-1]
    return others
