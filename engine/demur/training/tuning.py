"""Chooses a policy's `auto` values together, for its goal, on held-out training rows."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from demur.arrays import ALL, TIE, Floats
from demur.metrics.family import Family, sweepable
from demur.metrics.fates import RATIOS
from demur.metrics.tally import Tally
from demur.policy.flow import Procedure
from demur.policy.judge import Seen
from demur.training.lessons import teach
from demur.training.readings import OnDemand
from demur.training.search import Point, search
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.metrics import METRICS
from demur_dsl.plan import Goal, Policy


class Axis(NamedTuple):
    judge: int
    field: str
    candidates: Floats


@dataclass(frozen=True)
class Tuning:
    goal: Goal
    feasible: bool
    reached: dict[str, float]
    """The metrics that the goal names, on the held-out rows; NaN where undefined."""


class Trial(NamedTuple):
    rank: tuple[float, ...]
    """The lower the better: how far the constraints are missed, and then their margins; the goal; the error."""
    procedure: Procedure
    reached: dict[str, float]


def tune(policy: Policy, procedure: Procedure, held_out: OnDemand) -> tuple[Procedure, Tuning]:
    goal, sample = policy.goal or Goal(), held_out.sample
    axes = [
        Axis(key, field, judge.candidates(field, Seen(judge.spec, held_out, ALL)))
        for key, judge in procedure.judges.items()
        for field in judge.spec.automatic
    ]
    if bare := next((axis for axis in axes if not len(axis.candidates)), None):
        message = f"{len(sample):,} training rows are too few to tune `{bare.field}`"
        raise PolicyError(procedure.judges[bare.judge].spec.say(Code.DATA, message, "add rows", at=bare.field))
    # A reject threshold is tried at all its values in one pass.
    swept = next((axis for axis in axes if axis.field != "rate" and axis.judge == sweepable(procedure)), None)
    axes = [axis for axis in axes if axis is not swept]
    names = list(dict.fromkeys([goal.metric, *(each.metric for each in goal.constraints)]))

    @cache
    def trial(point: Point) -> Trial:
        chosen = procedure
        for axis, place in zip(axes, point, strict=True):
            chosen = _choose(chosen, axis, place)
        try:
            rehearsed = teach(_choose(chosen, swept, -1) if swept else chosen, held_out)
        except PolicyError:
            # These values leave a later step too few rows to learn on. If all do, the final lesson says so.
            return Trial((np.inf,) * 5, chosen, dict.fromkeys(names, np.nan))
        family = Family.swept(rehearsed, held_out, swept.candidates) if swept else Family.single(rehearsed, held_out)
        tally = Tally(family, sample.truth)
        values = {name: tally.value(name) for name in {*names, "error"}}
        ranks = _ranks(goal, values, {each.metric: _standard_error(tally, each.metric) for each in goal.constraints})
        best = int(np.lexsort(ranks[::-1])[0])
        reached = {name: float(values[name][best]) for name in names}
        return Trial(tuple(ranks[:, best]), _choose(chosen, swept, best) if swept else chosen, reached)

    best = trial(search([len(axis.candidates) for axis in axes], lambda point: trial(point).rank))
    return best.procedure, Tuning(goal, bool(best.rank[0] == 0), best.reached)


def _choose(procedure: Procedure, axis: Axis, place: int) -> Procedure:
    return procedure.knowing(axis.judge, procedure.judges[axis.judge].tuned(axis.field, float(axis.candidates[place])))


def _standard_error(tally: Tally, metric: str) -> Floats | float:
    if metric not in RATIOS:
        return 0.0
    total, count, squares, *_ = tally.moments(*RATIOS[metric])
    return np.asarray(np.sqrt(np.maximum(squares - total**2 / np.maximum(count, 1), 0)) / np.maximum(count, 1))


def _ranks(goal: Goal, values: dict[str, Floats], errors: dict[str, Floats | float]) -> Floats:
    """A constraint is kept with one standard error to spare where it can be: the best of many values that only just
    meet it on these rows would miss it on new ones more often than not.

    A metric that is undefined, such as the risk of a policy that never answers, meets no constraint.
    """
    missed = np.zeros((2, len(values["error"])))
    for each in goal.constraints:
        excess = (values[each.metric] - each.bound) * (1 if each.relation == "<=" else -1) - TIE
        unit = 1 if METRICS[each.metric].is_share else abs(each.bound) or 1
        missed += np.maximum([excess, excess + errors[each.metric]], 0) / unit
    loss = values[goal.metric] * (1 if goal.direction == "minimise" else -1)
    return np.nan_to_num(np.array([*missed, loss.round(12), values["error"]]), nan=np.inf)
