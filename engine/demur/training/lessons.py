"""Teaches each step that sets a threshold, on the held-out rows that reach it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from demur.metrics.fates import Fates
from demur.policy.flow import Procedure
from demur.policy.judge import Judge, Lesson
from demur.training.readings import OnDemand
from demur_dsl.operators.reject import Reject


def teach(procedure: Procedure, held_out: OnDemand, calibration: Sequence[OnDemand] | None = None) -> Procedure:
    """In the order of the steps, but a risk is certified last, as it depends on the answers of all the others.

    With no `calibration` this is a rehearsal for tuning: sets are calibrated on the held-out rows, and no risk is.
    """
    waiting = [key for key, judge in procedure.judges.items() if not judge.ready]
    splits = iter(calibration or [held_out] * len(waiting))
    for key in sorted(waiting, key=lambda key: _certifies(procedure.judges[key])):
        judge = procedure.judges[key]
        if _certifies(judge) and not calibration:
            continue
        lesson = _lesson(procedure, judge, next(splits) if judge.spec.guarantees else held_out)
        lesson = replace(lesson, pilot=partial(_lesson, procedure, judge, held_out))
        procedure = procedure.knowing(key, judge.learn(lesson))
    return procedure


def _certifies(judge: Judge[Any]) -> bool:
    return isinstance(judge.spec, Reject) and judge.spec.guarantees


def _lesson(procedure: Procedure, judge: Judge[Any], readings: OnDemand) -> Lesson:
    flow = procedure.run(readings, until=None if _certifies(judge) else judge)
    seen = flow.seen(judge)
    truth = readings.sample.truth[seen.rows]
    fates = Fates(flow.decisions, flow.decisions.fates[seen.rows], truth)
    return Lesson(seen, truth, fates.decided, fates.wrong)
