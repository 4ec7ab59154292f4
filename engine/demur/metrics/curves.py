"""Metrics of how a policy orders its rows, whatever its threshold. Tied rows count as if in random order."""

from dataclasses import dataclass

import numpy as np

from demur.arrays import ALL, Bools, Floats, Ints, Rows
from demur.belief.gauges import class_values, gauge
from demur.metrics.family import Family, ranking_step
from demur.metrics.fates import Fates
from demur.policy.decisions import FIRST_ANSWER
from demur.policy.judge import Readings
from demur.policy.steps.reject import BeliefRule, Threshold
from demur_dsl.operators.base import Reading

COVERAGES = np.linspace(0.01, 1, 100)


def risks(doubt: Floats, wrong: Bools) -> Floats:
    """The share of errors among the k least doubtful rows, for every k."""
    ordered, errors = np.sort(doubt), np.sort(doubt[wrong])
    ends = np.r_[np.flatnonzero(ordered[1:] != ordered[:-1]) + 1, len(ordered)]
    so_far = np.bincount(np.searchsorted(ordered[ends - 1], errors), minlength=len(ends)).cumsum()
    answered = np.arange(1, len(ordered) + 1)
    return np.asarray(
        (so_far if len(ends) == len(ordered) else np.interp(answered, np.r_[0, ends], np.r_[0, so_far])) / answered
    )


def aurc(doubt: Floats, wrong: Bools) -> float:
    return float(risks(doubt, wrong).mean()) if len(doubt) else np.nan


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
    def of(family: Family, readings: Readings, truth: Ints) -> "Ranking":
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
        return Ranking(doubt, Fates(flow.decisions, flow.decisions.fates, truth), first_class)

    def values(self, rows: Rows = ALL) -> dict[str, float]:
        fates, doubt = self.fates, self.doubt[rows]
        known, unknown, decided = fates.known[rows], fates.unknown[rows], fates.decided[rows]
        values = {"aurc": aurc(doubt[decided], fates.wrong[rows][decided])}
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
        decided = self.fates.decided
        if not decided.any():
            return np.full(len(COVERAGES), np.nan)
        values = risks(self.doubt[decided], self.fates.wrong[decided])
        return np.asarray(values[np.ceil(COVERAGES * len(values) - 1e-9).astype(int) - 1])
