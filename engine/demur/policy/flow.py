"""Moves rows through a policy's steps. A step settles some and passes on the rest."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from demur.arrays import ALL, Bools, Ints, Rows
from demur.policy import steps as _built_in_steps  # noqa: F401
from demur.policy.decisions import DEFERRED, FIRST_ANSWER, INVALID, REJECTED, Answer, Decisions, Note
from demur.policy.judge import Judge, Readings, Seen, Verdict
from demur.policy.regions import Regions
from demur.policy.text import lookup
from demur.registry import implementation
from demur.setting import Setting, State
from demur_dsl.operators.base import Step, walk
from demur_dsl.operators.flow import Condition, When


@dataclass(frozen=True, eq=False)
class Procedure:
    """A policy's steps, each with the judge that runs it."""

    steps: tuple[Step, ...]
    setting: Setting
    judges: dict[int, Judge[Any]]
    """By the identity of the step, in the order of the text: two steps may be equal."""

    @staticmethod
    def of(steps: tuple[Step, ...], setting: Setting, states: Sequence[State | None] | None = None) -> Procedure:
        plain = [step for step in walk(steps) if not isinstance(step, When)]
        paired = zip(plain, states or [None] * len(plain), strict=True)
        return Procedure(
            steps, setting, {id(step): implementation(step)(step, setting, state) for step, state in paired}
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """The identities of the steps do not survive a copy."""
        return Procedure.of, (self.steps, self.setting, self.states)

    @property
    def states(self) -> list[State]:
        return [judge.state for judge in self.judges.values()]

    @property
    def learned(self) -> dict[str, float]:
        """What training chose, under labels such as `step 1: reject by betP below`."""
        numbered = enumerate(self.judges.values(), 1)
        return {
            f"step {number}: {judge.spec.op} {label}": value
            for number, judge in numbered
            for label, value in judge.learned.items()
        }

    def knowing(self, key: int, learned: State) -> Procedure:
        """The same procedure, in which one step has learned something."""
        judge = self.judges[key]
        taught = type(judge)(judge.spec, self.setting, {**judge.state, **learned})
        return Procedure(self.steps, self.setting, {**self.judges, key: taught})

    def run(self, readings: Readings, lifted: Collection[Judge[Any]] = (), until: Judge[Any] | None = None) -> Flow:
        """Rows pass the `lifted` steps by, and no step runs after `until`."""
        flow = Flow(self, readings, lifted, until)
        flow.finish(flow.through(self.steps, ALL))
        return flow


class Flow:
    def __init__(
        self, procedure: Procedure, readings: Readings, lifted: Collection[Judge[Any]], until: Judge[Any] | None
    ) -> None:
        self._judges, self._readings, self._lifted, self._until = procedure.judges, readings, lifted, until
        self.decisions = Decisions(procedure.setting.classes, np.zeros(len(readings), np.int32), [], [])
        self.trail: dict[Judge[Any], Rows] = {}
        """The rows that each step looked at, in the order in which the steps ran."""
        self.verdicts: dict[Judge[Any], Verdict] = {}
        self._regions = Regions(len(readings))

    def seen(self, judge: Judge[Any]) -> Seen:
        return Seen(judge.spec, self._readings, self.trail.get(judge, np.empty(0, np.intp)))

    def through(self, steps: Sequence[Step], rows: Rows) -> Rows:
        """The rows that are still unsettled after some steps."""
        for step in steps:
            if self._until in self.trail or not (len(self._readings) if isinstance(rows, slice) else len(rows)):
                break
            rows = self._branch(step, rows) if isinstance(step, When) else self._step(self._judges[id(step)], rows)
        return rows

    def finish(self, rows: Rows) -> None:
        if self._regions.marked:
            fates = self.decisions.fates[rows]
            self.decisions.fates[rows] = np.where(fates == DEFERRED, self._regions.last_resort[rows], fates)

    def _step(self, judge: Judge[Any], rows: Rows) -> Rows:
        seen = Seen(judge.spec, self._readings, rows, self._regions.allowed(rows))
        if faults := seen.faults:
            self._end(rows, faults.invalid, INVALID)
            self._end(rows, faults.conflicting, REJECTED)
            reason = lambda some: lookup(("", *faults.reasons), faults.codes[some])  # noqa: E731
            self.decisions.notes.append(Note(rows, np.flatnonzero(faults.codes), reason))
            rows = _among(rows, faults.codes == 0)
            seen = Seen(judge.spec, self._readings, rows, self._regions.allowed(rows))
        self.trail[judge] = rows
        if not judge.ready or judge in self._lifted or not len(seen):
            return rows
        self.verdicts[judge] = judge.judge(seen)
        return self._record(self.verdicts[judge], rows)

    def _record(self, verdict: Verdict, rows: Rows) -> Rows:
        decisions = self.decisions
        if answers := verdict.answers:
            fates = np.add(answers.codes, FIRST_ANSWER + len(decisions.answers), dtype=np.int32)
            decisions.answers += [Answer(answers.frame, element) for element in answers.table]
            # A step that settles some rows and routes the others answers only for those that it settles.
            if verdict.settled is not None:
                fates = np.where(verdict.settled, fates, decisions.fates[rows])
            decisions.fates[rows] = fates
        ends = ((verdict.rejected, REJECTED), (verdict.deferred, DEFERRED))
        ended = [self._end(rows, mask, fate) for mask, fate in ends if mask is not None]
        spoken = None if answers or not ended else np.concatenate(ended)
        if verdict.boundary is not None or verdict.negative is not None:
            decisions.answers += [Answer(*verdict.otherwise)] if verdict.otherwise else []
            self._regions.mark(
                rows, verdict, FIRST_ANSWER + len(decisions.answers) - 1 if verdict.otherwise else REJECTED
            )
            unanswered = decisions.fates[rows] < FIRST_ANSWER
            spoken = np.flatnonzero(unanswered if verdict.settled is None else unanswered | verdict.settled)
        decisions.notes.append(Note(rows, spoken, verdict.reason, verdict.score))
        masks = [mask for mask in (verdict.rejected, verdict.deferred, verdict.settled) if mask is not None]
        return _among(rows, ~np.logical_or.reduce(masks)) if masks else rows

    def _end(self, rows: Rows, mask: Bools, fate: int) -> Ints:
        some = np.flatnonzero(mask)
        self.decisions.fates[some if isinstance(rows, slice) else rows.take(some)] = fate
        return some

    def _branch(self, step: When, rows: Rows) -> Rows:
        """Conditions are judged before any branch runs, so a row enters at most one."""
        free, taken = np.ones(len(self.decisions.fates[rows]), bool), []
        for branch in step.branches:
            taken.append(free & self._meets(branch.condition, rows))
            free &= ~taken[-1]
        left = np.zeros(len(self._readings), bool)
        left[_among(rows, free)] = True
        for branch, mask in zip(step.branches, taken, strict=True):
            left[self.through(branch.steps, _among(rows, mask))] = True
        return np.flatnonzero(left)

    def _meets(self, condition: Condition, rows: Rows) -> Bools:
        fates = self.decisions.fates[rows]
        if condition == "imprecise":
            return np.array([False] * FIRST_ANSWER + [not answer.precise for answer in self.decisions.answers])[fates]
        return self._regions.holds(condition, rows)


def _among(rows: Rows, mask: Bools) -> Ints:
    some = np.flatnonzero(mask)
    return some if isinstance(rows, slice) else rows.take(some)
