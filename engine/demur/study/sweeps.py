"""Finds the trained policies that can be run as one family."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from demur.metrics.family import Family, ranking_step
from demur.policy.judge import Readings
from demur.policy.steps.reject import Threshold
from demur.training.trainer import Trained


def kindred(policies: Iterable[Trained]) -> list[list[Trained]]:
    """The policies of a sweep that are the same but for the cut of their ranking step, from the strictest up."""
    families = defaultdict(list)
    for trained in policies:
        cut = _cut(trained)
        families[trained.policy.name if cut is None else _likeness(trained)].append((cut or 0, trained))
    return [[trained for _, trained in sorted(members, key=lambda pair: pair[0])] for members in families.values()]


def run_together(members: Sequence[Trained], readings: Readings) -> Family:
    procedure, cuts = members[0].procedure, [_cut(member) for member in members]
    return Family.single(procedure, readings) if cuts[0] is None else Family.swept(procedure, readings, np.array(cuts))


def _cut(trained: Trained) -> float | None:
    judge = trained.procedure.judges.get(ranking_step(trained.procedure) or 0)
    return float(judge.state["cut"]) if isinstance(judge, Threshold) else None


def _likeness(trained: Trained) -> Hashable:
    ranking = ranking_step(trained.procedure)
    parts: list[Hashable] = [trained.policy.family, trained.models]
    for key, judge in trained.procedure.judges.items():
        spec = judge.spec
        gauge = key == ranking and (spec.by, spec.using, spec.method, spec.k, spec.epsilon)
        parts.append(gauge or (spec, _frozen(judge.state)))
    return tuple(parts)


def _frozen(value: object) -> Hashable:
    """Arrays go by their bytes: their text is rounded and cut short."""
    if isinstance(value, dict):
        return tuple((key, _frozen(each)) for key, each in value.items())
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else repr(value)
