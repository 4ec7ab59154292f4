"""Trains and tests every policy on one split."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from demur.arrays import ALL, Rows
from demur.data.splits import deal, generator
from demur.metrics.curves import Ranking
from demur.metrics.error_rates import Side
from demur.metrics.record import Record
from demur.notes import collecting
from demur.policy.flow import Procedure
from demur.setting import Setting
from demur.study.levels import cascade
from demur.study.protocols import Fold
from demur.study.results import SceneResults
from demur.study.scoring import Scores, score
from demur.study.sweeps import kindred, run_together
from demur.study.verifying import measure_sides
from demur.training.readings import OnDemand
from demur.training.trainer import Trainer
from demur_dsl.operators.scan import Scenes

_PARTS = 10


@dataclass(frozen=True)
class Tested:
    fold: Fold
    scores: dict[str, Scores]
    records: list[tuple[list[str], Record]]
    """Each with the names of its policies."""
    notes: list[str]
    sides: dict[str, Side]
    """The errors on `dev` and on `test`, if the rows are trials."""
    scenes: SceneResults | None = None

    def detached(self) -> "Tested":
        return replace(self, records=[(names, record.detached()) for names, record in self.records])


def run_fold(
    setting: Setting, blanks: Mapping[str, Procedure], fold: Fold, in_parts: bool, first: bool = False
) -> Tested:
    """`in_parts`: disjoint parts of the test rows are scored too, for the spread of the metrics that are no ratios.

    Only the policies of the `first` fold scan the scenes.
    """
    plan, truth, groups = setting.plan, fold.test.truth, fold.test.groups
    parts: list[Rows] = [ALL]
    if in_parts:
        dealt = deal(truth, groups, _PARTS, generator(setting.seed, "parts"))
        parts += [np.flatnonzero(dealt == part) for part in range(dealt.max() + 1)]
    with collecting() as notes:
        training, scene_test = fold.train, None
        if plan.scan:  # Its imports are slow.
            from demur.detection.mining import enriched
            from demur.study.scenes import SceneTest

            scene_test = SceneTest(setting, spec, training) if first and (spec := plan.scan_step(Scenes)) else None
            training = enriched(setting, training, fold.dev)
        trainer, readings = Trainer(setting, training, fold.dev), cache(lambda models: OnDemand(models, fold.test))
        kinds = kindred(trainer.train(policy, blanks[policy.name]) for policy in plan.policies)
        families = [
            ([member.policy.name for member in members], run_together(members, readings(members[0].models)))
            for members in kinds
        ]
        name = plan.baseline
        baseline = next(family.decisions(names.index(name)) for names, family in families if name in names)
        scores = {}
        for members, (_, family) in zip(kinds, families, strict=True):
            ranking = Ranking.of(family, readings(members[0].models), truth, fold.test.dataset.mixtures)
            scores.update(score(members, family, ranking, groups, baseline, parts))
            for member in (each for each in members if each.policy.has_levels):
                flow = member.procedure.run(readings(member.models)) if family.judge else family.flow
                levels = cascade(member.procedure, flow, truth)
                scores[member.policy.name] = replace(scores[member.policy.name], cascade=levels)
        sides = measure_sides(fold, kinds, [family for _, family in families], readings)
        scenes = scene_test.run(member for members in kinds for member in members) if scene_test else None
    records = [(names, family.record()) for names, family in families]
    return Tested(fold, scores, records, notes, sides, scenes=scenes)
