"""From the signed margins of binary classifiers to masses (Martin and Quidu, "Decision support with belief
functions theory for seabed characterization")."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from demur.arrays import Bools, Floats, Ints
from demur.belief.masses import Masses
from demur.belief.one_versus_rest import OneVersusRest
from demur.belief.rules import combine
from demur.belief.rules.support import from_support
from demur.belief.status import Status
from demur_dsl.frame import Frame, Overlap


def first_share(margins: Floats, printed: bool = False) -> Floats:
    """The share p of the first class, from margins that are divided by their λ.

    p = 1 − ½·exp(−f) for f ≥ 0, and ½·exp(f) below. As `printed` there is no ½, so p jumps from 1 to 0 at f = 0.
    """
    half = 0.5 - np.exp(-abs(margins)) * (1 if printed else 0.5)
    return np.asarray(0.5 + np.where(margins >= 0, half, -half))


@dataclass(frozen=True)
class Contests:
    """The binary problems among the classes that were present in training: each pair, or each against the rest."""

    frame: Frame
    overlap: Overlap
    present: Ints
    pairwise: bool

    @property
    def count(self) -> int:
        return len(self.present) * (len(self.present) - 1) // 2 if self.pairwise else len(self.present)

    def sides(self, label: int) -> tuple[Ints, Bools]:
        """The contests that a class takes part in, and whether it is their first side."""
        if not self.pairwise:
            return np.arange(self.count), self.present == label
        first, second = (side == label for side in self._opponents)
        return np.flatnonzero(first | second), first[first | second]

    @cached_property
    def _opponents(self) -> list[Ints]:
        return [self.present[side] for side in np.triu_indices(len(self.present), 1)]

    def fuse(self, shares: Floats, reliability: float, rule: str = "dempster") -> Masses:
        """m(first) = a·p, m(second) = a·(1 − p), m(Θ) = 1 − a, with one reliability a for every contest.

        With an a for each, well separated classes would collect support from pairs that they have no part in winning.
        """
        if rule not in {"dempster", "conjunctive"} or self.frame.size == 2:
            return combine(self._sources(shares, reliability), rule)
        fused = self._pairs(shares, reliability) if self.pairwise else self._against_rest(shares, reliability)
        return fused if rule == "dempster" else fused.with_status(Status(log_kept=fused.status.agreement(len(fused))))

    def _pairs(self, shares: Floats, reliability: float) -> Masses:
        odds, count = reliability / (1 - reliability), len(self.present)
        wins, losses = np.log1p(odds * shares), np.log1p(odds * (1 - shares))
        support, start = np.zeros((self.frame.size, shares.shape[1])), 0
        for place, label in enumerate(self.present[:-1]):
            pairs = slice(start, start := start + count - 1 - place)
            support[label] += wins[pairs].sum(axis=0)
            support[self.present[place + 1 :]] += losses[pairs]
        weights, log_total = from_support(support)
        agreement = log_total + self.count * np.log1p(-reliability)
        elements = (*self.frame.singles, self.frame.theta)
        return Masses.of(self.frame, self.overlap, elements, weights, Status(log_agreement=lambda: agreement))

    def _against_rest(self, shares: Floats, reliability: float) -> Masses:
        pro = np.zeros((self.frame.size, shares.shape[1]))
        pro[self.present] = reliability * shares
        return OneVersusRest.fuse(self.frame, self.overlap, pro, reliability - pro, np.full_like(pro, 1 - reliability))

    def _sources(self, shares: Floats, reliability: float) -> list[Masses]:
        singles, theta = [self.frame.singles[label] for label in self.present], self.frame.theta
        sides = [(single, theta ^ single) for single in singles]
        if self.pairwise:
            sides = [(first, second) for place, first in enumerate(singles) for second in singles[place + 1 :]]
        weights = np.stack([reliability * shares, reliability * (1 - shares), np.full_like(shares, 1 - reliability)], 1)
        sources = zip(sides, weights, strict=True)
        return [Masses.of(self.frame, self.overlap, (*pair, theta), each, Status()) for pair, each in sources]
