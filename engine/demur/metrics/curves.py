"""Metrics of how a policy orders its rows, whatever its threshold. Tied rows count as if in random order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from demur.arrays import ALL, Bools, Floats, Ints, Rows
from demur.belief.gauges import class_values, gauge
from demur.data.dataset import Region
from demur.metrics.family import Family, ranking_step
from demur.metrics.fates import Fates
from demur.policy.decisions import FIRST_ANSWER
from demur.policy.judge import Readings
from demur.policy.steps.reject import BeliefRule, Threshold
from demur_dsl.operators.base import Reading

COVERAGES = np.linspace(0.01, 1, 100)


def risks(doubt: Floats, wrong: Bools) -> Floats:
    """The share of errors among the k least doubtful rows, for every k. Its mean is the AURC."""
    ordered, errors = np.sort(doubt), np.sort(doubt[wrong])
    # Each error is spread evenly over the places of the rows that tie with it.
    first = ordered.searchsorted(errors)
    last = first + 1
    tied = np.flatnonzero(ordered.take(last, mode="clip") == errors)
    last[tied] = ordered.searchsorted(errors[tied], "right")
    shares, size = 1 / (last - first), len(ordered) + 1
    chances = (np.bincount(first, shares, size) - np.bincount(last, shares, size))[:-1].cumsum()
    return np.asarray(chances.cumsum() / np.arange(1, size))


def auroc(low: Floats, high: Floats) -> float:
    """The chance that a value of `low` is under one of `high`; a tie counts half."""
    if not len(low) or not len(high):
        return np.nan
    low, high = np.sort(low), np.sort(high)
    under = np.searchsorted(low, high, "left") + np.searchsorted(low, high, "right")
    return float(under.sum() / (2 * len(low) * len(high)))


def oscr(known: Floats, right: Bools, unknown: Floats) -> float:
    """The area under known rows accepted and right, against unknown rows accepted (Dhamija, Günther and Boult)."""
    if not len(known) or not len(unknown):
        return np.nan
    return auroc(known[right], unknown) * float(right.mean()) if right.any() else 0.0


@dataclass(frozen=True)
class Ranking:
    """The rows of a policy by doubt, with the answers that it gives when its ranking step is lifted."""

    doubt: Floats
    fates: Fates
    first_class: Floats | None
    """With two classes, the first one's betP; NaN on a row that has none."""

    @staticmethod
    def of(family: Family, readings: Readings, truth: Ints, mixtures: Sequence[Region] = ()) -> "Ranking":
        """With no reject step, doubt is 1 − the top betP of the last evidence that a row met."""
        procedure, flow = family.procedure, family.flow
        judge = procedure.judges.get(ranking_step(procedure) or 0)
        if judge and judge is not family.judge:
            flow = procedure.run(readings, lifted=[judge])
        doubt = family.doubt.copy()
        first_class = np.full(len(truth), np.nan) if len(procedure.setting.classes) == 2 else None
        for step in flow.trail:
            if not len(seen := flow.seen(step)):
                continue
            if step is judge and isinstance(judge, BeliefRule | Threshold) and judge is not family.judge:
                doubt[seen.rows] = judge.doubt(seen)
            if isinstance(step.spec, Reading) and step.spec.reads == "evidence":
                if judge is None:
                    doubt[seen.rows] = -gauge(seen.masses, "betP")
                if first_class is not None:
                    first_class[seen.rows] = class_values(seen.masses, "betP")[0]
        doubt[flow.decisions.fates < FIRST_ANSWER] = np.inf
        fates = Fates(flow.decisions, flow.decisions.fates, truth, mixtures=mixtures)
        return Ranking(_tied(doubt), fates, None if first_class is None else _tied(first_class))

    @cached_property
    def _risks(self) -> Floats:
        return self._risks_among(ALL)

    def _risks_among(self, rows: Rows) -> Floats:
        decided = self.fates.decided[rows]
        return risks(self.doubt[rows][decided], self.fates.wrong[rows][decided])

    def values(self, rows: Rows = ALL) -> dict[str, float]:
        fates, doubt = self.fates, self.doubt[rows]
        known, unknown = fates.known[rows], fates.unknown[rows]
        curve = self._risks if rows is ALL else self._risks_among(rows)
        values = {"aurc": float(curve.mean()) if len(curve) else np.nan}
        values.update(dict.fromkeys(("auroc", "open_auroc", "oscr"), np.nan))
        if unknown.any():
            values["open_auroc"] = auroc(doubt[known], doubt[unknown])
            values["oscr"] = oscr(doubt[known], fates.exact[rows][known], doubt[unknown])
        if self.first_class is not None:
            shares, truth = self.first_class[rows], fates.truth[rows]
            values["auroc"] = auroc(*(shares[(truth == label) & ~np.isnan(shares)] for label in (1, 0)))
        return values

    def curve(self) -> Floats:
        """The risk at each of `COVERAGES`, which are shares of the rows that can be answered."""
        if not len(self._risks):
            return np.full(len(COVERAGES), np.nan)
        return np.asarray(self._risks[np.ceil(COVERAGES * len(self._risks) - 1e-9).astype(int) - 1])


def _tied(values: Floats) -> Floats:
    """Equal scores can differ in their last bits, by the order of a sum, and that order goes with the class."""
    return np.round(values, 12)
