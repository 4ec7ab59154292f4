"""Chooses a policy's `auto` values together, for its goal, on held-out training rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from demur.arrays import ALL, TIE, Floats
from demur.metrics.family import Family, sweepable
from demur.metrics.tally import Tally
from demur.policy.flow import Procedure
from demur.policy.judge import Seen
from demur.training.lessons import teach
from demur.training.readings import OnDemand
from demur_dsl.metrics import METRICS
from demur_dsl.plan import Goal, Policy

_FIRST_GRID = 150
_STARTS = 3

Point = tuple[int, ...]
"""A place among the candidates of each axis."""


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
    """The lower the better: how far the constraints are missed, then the goal, then the error."""
    procedure: Procedure
    reached: dict[str, float]


def tune(policy: Policy, procedure: Procedure, held_out: OnDemand) -> tuple[Procedure, Tuning]:
    goal, sample = policy.goal or Goal(), held_out.sample
    axes = [
        Axis(key, field, judge.candidates(field, Seen(judge.spec, held_out, ALL)))
        for key, judge in procedure.judges.items()
        for field in judge.spec.automatic
    ]
    # A reject threshold is tried at all its values in one pass.
    swept = next((axis for axis in axes if axis.field != "rate" and axis.judge == sweepable(procedure)), None)
    axes = [axis for axis in axes if axis is not swept]
    names = list(dict.fromkeys([goal.metric, *(each.metric for each in goal.constraints)]))

    @cache
    def trial(point: Point) -> Trial:
        chosen = procedure
        for axis, place in zip(axes, point, strict=True):
            chosen = _choose(chosen, axis, place)
        rehearsed = teach(_choose(chosen, swept, -1) if swept else chosen, held_out)
        family = Family.swept(rehearsed, held_out, swept.candidates) if swept else Family.single(rehearsed, held_out)
        tally = Tally(family, sample.truth)
        values = {name: tally.value(name) for name in {*names, "error"}}
        ranks = _ranks(goal, values)
        best = int(np.lexsort(ranks[::-1])[0])
        reached = {name: float(values[name][best]) for name in names}
        return Trial(tuple(ranks[:, best]), _choose(chosen, swept, best) if swept else chosen, reached)

    best = trial(_search([len(axis.candidates) for axis in axes], lambda point: trial(point).rank))
    return best.procedure, Tuning(goal, bool(best.rank[0] == 0), best.reached)


def _choose(procedure: Procedure, axis: Axis, place: int) -> Procedure:
    return procedure.knowing(axis.judge, procedure.judges[axis.judge].tuned(axis.field, float(axis.candidates[place])))


def _ranks(goal: Goal, values: dict[str, Floats]) -> Floats:
    """A metric that is undefined, such as the risk of a policy that never answers, meets no constraint."""
    missed = np.zeros(len(values["error"]))
    for each in goal.constraints:
        excess = (values[each.metric] - each.bound) * (1 if each.relation == "<=" else -1)
        missed += np.maximum(excess - TIE, 0) / (1 if METRICS[each.metric].is_share else abs(each.bound) or 1)
    loss = values[goal.metric] * (1 if goal.direction == "minimise" else -1)
    return np.nan_to_num(np.array([missed, loss.round(12), values["error"]]), nan=np.inf)


def _search(sizes: list[int], rank: Callable[[Point], Any]) -> Point:
    """A coarse grid, then ever smaller moves from its best points. Two values move at once, to follow a constraint."""
    count = max(int(_FIRST_GRID ** (1 / max(len(sizes), 1))), 2)
    coarse = [np.unique(np.linspace(0, size - 1, count).round().astype(int)).tolist() for size in sizes]
    grid = product(*coarse) if count ** len(sizes) <= 4 * _FIRST_GRID else zip(*coarse, strict=False)
    ends = []
    for point in sorted(grid, key=rank)[:_STARTS]:
        reach = 1 / count
        while reach * max(sizes, default=0) >= 0.5:
            better = min(_moves(point, sizes, reach), key=rank)
            point, reach = (better, reach) if rank(better) < rank(point) else (point, reach / 2)
        ends.append(point)
    return min(ends, key=rank)


def _moves(point: Point, sizes: list[int], reach: float) -> Iterator[Point]:
    for moved in combinations(range(len(sizes)), min(len(sizes), 2)):
        for signs in product((-1, 0, 1), repeat=len(moved)):
            place = list(point)
            for axis, sign in zip(moved, signs, strict=True):
                place[axis] = min(max(point[axis] + sign * max(round(reach * sizes[axis]), 1), 0), sizes[axis] - 1)
            yield tuple(place)
