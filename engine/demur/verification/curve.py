"""Thresholds from sorted similarities. A score at or above the threshold is accepted.

A criterion chooses a cut, the lowest score to accept. The threshold lies halfway from there to the next score down.
"""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass
from math import floor, inf, nextafter

import numpy as np

from demur.arrays import Floats
from demur.verification.rates import Rates


@dataclass(frozen=True, eq=False)
class Curve:
    genuine: Floats
    """Ascending, like `impostor`, and finite."""
    impostor: Floats
    outside: tuple[int, int, int, int] = (0, 0, 0, 0)
    """If these are only the scores within a window: the genuine ones below and above it, then the impostor ones."""

    @staticmethod
    def of(genuine: Floats, impostor: Floats) -> Curve:
        return Curve(_sorted(genuine), _sorted(impostor))

    @property
    def span(self) -> tuple[float, float]:
        ends = [float(each[end]) for each in (self.genuine, self.impostor) if len(each) for end in (0, -1)]
        return min(ends, default=inf), max(ends, default=-inf)

    def at(self, threshold: float) -> Rates:
        genuine_below, genuine_above, impostor_below, impostor_above = self.outside
        return Rates(
            float(threshold),
            len(self.impostor) - int(self.impostor.searchsorted(threshold)) + impostor_above,
            len(self.impostor) + impostor_below + impostor_above,
            int(self.genuine.searchsorted(threshold)) + genuine_below,
            len(self.genuine) + genuine_below + genuine_above,
        )

    def errors(self, thresholds: Floats) -> tuple[Floats, Floats]:
        """FAR and FRR at each."""
        accepted = len(self.impostor) - self.impostor.searchsorted(thresholds)
        return accepted / len(self.impostor), self.genuine.searchsorted(thresholds) / len(self.genuine)

    def crossing(self) -> float:
        """The highest cut at which FAR is still at least FRR."""
        cut = -inf
        for scores in (self.genuine, self.impostor):
            if count := bisect_left(scores, True, key=lambda score: self.at(score).gap < 0):
                cut = max(cut, float(scores[count - 1]))
        return cut

    def at_eer(self) -> Rates:
        """Where |FAR − FRR| is least. Of two such cuts the one of lower HTER, and then the stricter."""
        cut = self.crossing()
        sides = self._accepting(self._after(cut)), self._accepting(cut)
        return min(sides, key=lambda each: (abs(each.gap), each.gap + 2 * each.false_rejects * each.impostor_trials))

    def at_far(self, rate: float) -> Rates:
        """The least FRR at which FAR is at most `rate`."""
        refused = len(self.impostor) - _allowed(rate, len(self.impostor))
        return self._accepting(self._after(self.impostor[refused - 1]) if refused else self.span[0])

    def at_frr(self, rate: float) -> Rates:
        refused = _allowed(rate, len(self.genuine))
        return self._accepting(self.genuine[refused] if refused < len(self.genuine) else inf)

    def at_cost(self, weight: float) -> Rates:
        """The least `weight` · FAR + (1 − `weight`) · FRR; of equal ones the strictest."""
        cuts = np.append(self.genuine, inf)
        far, frr = self.errors(cuts)
        cost = weight * far + (1 - weight) * frr
        return self._accepting(cuts[np.flatnonzero(cost <= cost.min() * (1 + 1e-12))[-1]])

    def landmarks(self, rates: Floats) -> Floats:
        """Ascending cuts at which FAR or FRR is near one of some rates."""
        sides = (self.genuine, self.impostor[::-1])
        return np.unique(np.concatenate([each[(rates * (len(each) - 1)).round().astype(np.intp)] for each in sides]))

    def _after(self, score: float) -> float:
        places = ((each, each.searchsorted(score, "right")) for each in (self.genuine, self.impostor))
        return min((float(each[place]) for each, place in places if place < len(each)), default=inf)

    def _accepting(self, cut: float) -> Rates:
        if cut == inf:
            low, high = self.span
            return self.at(max(high + (high / 100 - low / 100 or 0.01), nextafter(high, inf)))
        places = ((each, each.searchsorted(cut)) for each in (self.genuine, self.impostor))
        below = max((float(each[place - 1]) for each, place in places if place), default=cut)
        halfway = below / 2 + cut / 2
        return self.at(halfway if halfway > below else cut)


def _sorted(scores: Floats) -> Floats:
    """Without those that are not finite, which sort to the ends."""
    ordered = np.sort(scores)
    return ordered[ordered.searchsorted(-inf, "right") : ordered.searchsorted(inf)]


def _allowed(rate: float, trials: int) -> int:
    """The most errors whose share is within the rate; 0.29 · 100 falls short of 29 in floats."""
    count = floor(rate * trials)
    return count + ((count + 1) / trials <= rate) - (count / trials > rate)
