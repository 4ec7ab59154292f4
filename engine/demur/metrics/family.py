"""Policies that differ only in one reject threshold are run once, with that step lifted.

A row's fate under each of them is then one of two: rejected at that step, or whatever the rest makes of it.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from demur.arrays import TIE, Bools, Floats, Ints
from demur.metrics.counting import count_below
from demur.metrics.record import Record, Sweep
from demur.policy.decisions import REJECTED, Decisions
from demur.policy.flow import Flow, Procedure
from demur.policy.judge import Judge, Readings
from demur.policy.steps.reject import BeliefRule, Threshold
from demur_dsl.operators.base import Reading


def ranking_step(procedure: Procedure) -> int | None:
    """The first step that rejects by something, and so orders the rows from sure to doubtful."""
    return next((key for key, judge in procedure.judges.items() if isinstance(judge, BeliefRule | Threshold)), None)


def sweepable(procedure: Procedure) -> int | None:
    """The ranking step, if it has a threshold and nothing is learned from the rows that it passes on."""
    key, keys = ranking_step(procedure), list(procedure.judges)
    if key is None or not isinstance(procedure.judges[key], Threshold):
        return None
    later = (procedure.judges[other].spec for other in keys[keys.index(key) + 1 :])
    return None if any(spec.guarantees or getattr(spec, "rate", None) for spec in later) else key


@dataclass(frozen=True, eq=False)
class Family:
    procedure: Procedure
    flow: Flow
    judge: Threshold | None = None
    cuts: Floats | None = None
    """Ascending, one for each policy."""

    @staticmethod
    def single(procedure: Procedure, readings: Readings) -> Family:
        return Family(procedure, procedure.run(readings))

    @staticmethod
    def swept(procedure: Procedure, readings: Readings, cuts: Floats) -> Family:
        judge = procedure.judges[ranking_step(procedure) or 0]
        assert isinstance(judge, Threshold)
        return Family(procedure, procedure.run(readings, lifted=[judge]), judge, cuts)

    def __len__(self) -> int:
        return 1 if self.cuts is None else len(self.cuts)

    @cached_property
    def doubt(self) -> Floats:
        """−∞ on the rows that never reach the step."""
        doubt = np.full(len(self.flow.decisions), -np.inf)
        if self.judge and len(seen := self.flow.seen(self.judge)):
            doubt[seen.rows] = self.judge.doubt(seen)
        return doubt

    @cached_property
    def stops(self) -> Ints:
        """For each row, how many of the policies, counted from the first, reject it at the step."""
        if self.cuts is None:
            return np.zeros(len(self.flow.decisions), np.intp)
        return count_below(self.cuts + TIE, self.doubt)

    def decisions(self, place: int) -> Decisions:
        """The fates under one of the policies, without their reasons."""
        lifted = self.flow.decisions
        return replace(lifted, fates=np.where(place < self.stops, REJECTED, lifted.fates), notes=[])

    def cost(self, stopped: bool = False) -> Floats | float:
        """A row pays for a view once, if it reaches a step that needs it."""
        plan = self.procedure.setting.plan
        paid: dict[str, Bools] = {}
        prices = {each.name: each.extractor.cost for each in plan.features if each.extractor.cost}
        judge: Judge[Any]
        for judge, rows in self.flow.trail.items():
            for view in prices.keys() & (plan.views_read(judge.spec) if isinstance(judge.spec, Reading) else ()):
                paid.setdefault(view, np.zeros(len(self.flow.decisions), bool))[rows] = True
            if stopped and judge is self.judge:
                break
        return np.asarray(sum(prices[view] * paid[view] for view in sorted(paid)), np.float64) if paid else 0.0

    def record(self) -> Record:
        if self.judge is None or self.cuts is None:
            return Record(self.flow.decisions)
        return Record(self.flow.decisions, Sweep(self.judge, self.cuts, self.doubt, self.stops))
