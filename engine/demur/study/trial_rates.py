"""FAR, FRR, HTER and EER over the splits of a study, with intervals from the resampling of people.

Errors gather in a few people, so a rate is skewed, and plain percentiles of the draws fall short. A rate gets Wilson's
interval at the variance of its draws instead, with Student's factor for the people behind it.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from demur.arrays import Floats, Ints
from demur.data.trials import GENUINE, IMPOSTOR
from demur.metrics.error_rates import Side
from demur.study.intervals import Spread, interval
from demur.study.results import Estimate
from demur.study.rounding import written


class Behind(NamedTuple):
    """What a rate rests on. What recurs in several splits counts once."""

    people: int
    """The fewer of those who are claimed and those who are there."""
    pairs: int
    trials: float


class Pooled:
    """One side of every split."""

    def __init__(self, sides: Sequence[Side], policies: Sequence[str]) -> None:
        self.sides = sides
        self.counts = np.array([sum(side.errors[name].counts for side in sides) for name in policies]).swapaxes(0, 1)
        with np.errstate(invalid="ignore", divide="ignore"):
            far, frr = self.counts[::2] / self.counts[1::2]
        self.draws = {"far": far, "frr": frr, "hter": (far + frr) / 2}
        """Policies × (1 + draws)."""

    def estimates(self, systems: Sequence[str | None]) -> list[dict[str, Estimate]]:
        """For each policy, given the evidence that it reads if that is just one."""
        nothing = np.full(self.counts.shape[-1], np.nan)
        eers = [
            np.mean([side.systems[name].eer for side in self.sides], axis=0) if name else nothing for name in systems
        ]
        far, frr, eer = (
            self._bounds(metric, draws)
            for metric, draws in (("far", self.draws["far"]), ("frr", self.draws["frr"]), ("eer", np.array(eers)))
        )
        # The margins of two rates add in squares (Newcombe, "Interval estimation for the difference between
        # independent proportions").
        hter = (far[0] + frr[0] + np.array([[0], [-1], [1]]) * np.hypot(far - far[0], frr - frr[0])) / 2
        counts = self.counts[..., 0].round().astype(int).tolist()
        columns = {"far": (far, counts[:2]), "frr": (frr, counts[2:]), "hter": (hter, []), "eer": (eer, [])}
        found = {name: list(map(Estimate, *written(bounds), *tally)) for name, (bounds, tally) in columns.items()}
        return [{name: each[place] for name, each in found.items()} for place in range(len(systems))]

    def gaps(self, metric: str, baseline: int) -> Spread:
        """One imagined disagreement keeps policies that seldom differ from getting an interval of no width."""
        spread = self._spread(metric, self.draws[metric] - self.draws[metric][baseline])
        trials = self.counts[1 if metric == "far" else 3, :, 0]
        return spread._replace(variance=spread.variance + 1 / np.maximum(trials, 1) ** 2)

    def _bounds(self, metric: str, draws: Floats) -> Floats:
        spread, behind = self._spread(metric, draws), self._behind[IMPOSTOR if metric == "far" else GENUINE]
        if metric == "eer":
            # One imagined error, as no draw can show a genuine score that is worse than the worst one seen.
            variance = spread.variance + 1 / behind.trials**2
        else:
            variance = np.fmax(spread.variance, spread.value * (1 - spread.value) / behind.trials)
        # With no error to show how they gather, the trials between two people count as one.
        spread = spread._replace(variance=variance, units=np.full(len(draws), float(behind.pairs)))
        return np.array([spread.value, *interval(spread, True)])

    def _spread(self, metric: str, draws: Floats) -> Spread:
        clients, impostors = (each.people for each in self._behind)
        people = np.full(len(draws), {"far": impostors, "frr": clients}.get(metric, min(clients, impostors)), float)
        variance = np.ma.masked_invalid(draws[:, 1:]).var(axis=1).filled(np.nan)
        freedom = np.maximum(people - 1, 1)
        return Spread(draws[:, 0], variance * people / freedom, freedom, people)

    @cached_property
    def _behind(self) -> list[Behind]:
        """Of the genuine trials, then of the impostor ones."""
        found = []
        for kind in (GENUINE, IMPOSTOR):
            splits = [side.pairs(kind) for side in self.sides]
            claimed, true = np.hstack(splits)
            people = int(min(np.count_nonzero(np.bincount(each)) for each in (claimed, true)))
            pairs, in_splits = _pairs(claimed, true), sum(_pairs(*each) for each in splits)
            found.append(Behind(people, pairs, len(true) * pairs / in_splits if pairs else 1))
        return found


def _pairs(claimed: Ints, true: Ints) -> int:
    if (claimed == true).all():
        return int(np.count_nonzero(np.bincount(true)))
    return len(np.unique(claimed.astype(np.int64) * (int(true.max()) + 1) + true))


def diverge(dev: Estimate, test: Estimate) -> bool:
    """Whether the gap between two rates is wider than their margins towards each other, added in squares."""
    lower, upper = sorted((dev, test), key=lambda each: each.value or 0)
    if lower.value is None or lower.high is None or upper.value is None or upper.low is None:
        return False
    return bool(upper.value - lower.value > np.hypot(lower.high - lower.value, upper.value - upper.low))
