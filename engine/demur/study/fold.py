"""Trains and tests every policy on one split."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from demur.arrays import ALL, Floats, Ints, Rows
from demur.data.splits import deal, generator
from demur.metrics.confusion import WHOLE_TABLE, Confusion
from demur.metrics.curves import Ranking
from demur.metrics.family import Family, ranking_step
from demur.metrics.fates import RATIOS
from demur.metrics.tally import Tally
from demur.notes import collecting
from demur.policy.decisions import Decisions
from demur.policy.flow import Procedure
from demur.policy.steps.reject import Threshold
from demur.setting import Setting
from demur.study.protocols import Fold
from demur.training.readings import OnDemand
from demur.training.trainer import Trained, Trainer
from demur.training.tuning import Tuning

_PARTS = 10
"""A study with one split gets the spread of a curve's area from this many disjoint parts of its test rows."""


@dataclass(frozen=True)
class Scores:
    """One policy on one fold."""

    moments: Floats
    """The metrics of `RATIOS`, then the gains on the two compared metrics, then each class's accuracy; × 6."""
    replicates: dict[str, Floats]
    """The other metrics: on the whole fold, then on each of its parts."""
    confusion: Confusion
    curve: Floats
    learned: dict[str, float]
    tuning: Tuning | None


@dataclass(frozen=True)
class Tested:
    fold: Fold
    scores: dict[str, Scores]
    families: list[tuple[list[str], Family]]
    notes: list[str]


def run_fold(setting: Setting, blanks: Mapping[str, Procedure], fold: Fold, alone: bool) -> Tested:
    """`alone`: the study has no other fold."""
    with collecting() as notes:
        trainer, readings = Trainer(setting, fold.train, fold.dev), cache(lambda models: OnDemand(models, fold.test))
        trained = {policy.name: trainer.train(policy, blanks[policy.name]) for policy in setting.plan.policies}
        first = trained[setting.plan.baseline]
        baseline = first.procedure.run(readings(first.models)).decisions
        truth, groups = fold.test.truth, fold.test.groups
        dealt = deal(truth, groups, _PARTS, generator(setting.seed, "parts")) if alone else np.empty(0, int)
        parts: list[Rows] = [ALL, *(np.flatnonzero(dealt == part) for part in np.unique(dealt))]
        scores, families = {}, []
        for members in _families(list(trained.values())):
            lead, evidence = members[0], readings(members[0].models)
            cuts = np.array([cut for member in members if (cut := _cut(member)) is not None])
            family = (
                Family.swept(lead.procedure, evidence, cuts) if cuts.size else Family.single(lead.procedure, evidence)
            )
            scores.update(_score(members, family, Ranking.of(family, evidence, truth), groups, baseline, parts))
            families.append(([member.policy.name for member in members], family))
    return Tested(fold, scores, families, notes)


def _cut(trained: Trained) -> float | None:
    judge = trained.procedure.judges.get(ranking_step(trained.procedure) or 0)
    return float(judge.state["cut"]) if isinstance(judge, Threshold) else None


def _families(policies: Sequence[Trained]) -> list[list[Trained]]:
    """The policies of a sweep that are the same but for the cut of their ranking step, from the strictest up."""
    families = defaultdict(list)
    for trained in policies:
        key: object = trained.policy.name
        if _cut(trained) is not None:
            key = (trained.policy.family, trained.models, _likeness(trained.procedure))
        families[key].append(trained)
    return [sorted(members, key=lambda member: _cut(member) or 0) for members in families.values()]


def _likeness(procedure: Procedure) -> tuple[object, ...]:
    ranking, parts = ranking_step(procedure), []
    for key, judge in procedure.judges.items():
        spec = judge.spec
        parts.append(
            (spec.by, spec.using, spec.method, spec.k, spec.epsilon) if key == ranking else (spec, repr(judge.state))
        )
    return tuple(parts)


def _score(
    members: Sequence[Trained],
    family: Family,
    ranking: Ranking,
    groups: Ints | None,
    baseline: Decisions,
    parts: list[Rows],
) -> dict[str, Scores]:
    tally, *smaller = (Tally(family, ranking.fates.truth, groups, baseline, rows) for rows in parts)
    moments = [tally.moments(*ratio) for ratio in RATIOS.values()]
    moments += [tally.difference(metric) for metric in family.procedure.setting.plan.compared]
    stacked = np.concatenate([np.array(moments), tally.class_moments().transpose(2, 0, 1)])
    whole_table = {name: np.array([each.value(name) for each in (tally, *smaller)]) for name in WHOLE_TABLE}
    areas = [ranking.values(rows) for rows in parts]
    shared, curve = {name: np.array([each[name] for each in areas]) for name in areas[0]}, ranking.curve()
    return {
        member.policy.name: Scores(
            stacked[..., place],
            {**{name: values[:, place] for name, values in whole_table.items()}, **shared},
            tally.confusion.policy(place),
            curve,
            member.procedure.learned,
            member.tuning,
        )
        for place, member in enumerate(members)
    }
