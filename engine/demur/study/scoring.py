"""What one fold tells of each policy of a family."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from demur.arrays import Floats, Ints, Rows
from demur.metrics.confusion import WHOLE_TABLE, Confusion
from demur.metrics.curves import Ranking
from demur.metrics.family import Family
from demur.metrics.fates import RATIOS
from demur.metrics.tally import Tally
from demur.policy.decisions import Decisions
from demur.study.results import Cascade
from demur.training.trainer import Trained
from demur.training.tuning import Tuning


@dataclass(frozen=True)
class Scores:
    """One policy on one fold."""

    moments: Floats
    """The metrics of `RATIOS`, then the gains on the two compared metrics, then each class's accuracy; × 6."""
    replicates: dict[str, Floats]
    """The other metrics: on the whole fold, then on each of its parts."""
    confusion: Confusion
    """That of the whole family, in which this policy has the line `place`."""
    place: int
    curve: Floats
    learned: dict[str, float]
    tuning: Tuning | None
    cascade: Cascade | None = None


def score(
    members: Sequence[Trained],
    family: Family,
    ranking: Ranking,
    groups: Ints | None,
    baseline: Decisions,
    parts: Sequence[Rows],
) -> dict[str, Scores]:
    """The first of the `parts` is the whole fold."""
    truth, mixtures = ranking.fates.truth, ranking.fates.mixtures
    tally = Tally(family, truth, groups, baseline, mixtures=mixtures)
    tallies = [tally, *(Tally(family, truth, rows=rows, mixtures=mixtures) for rows in parts[1:])]
    moments = [tally.moments(*ratio) for ratio in RATIOS.values()]
    moments += [tally.difference(metric) for metric in family.procedure.setting.plan.compared]
    stacked = np.concatenate([np.array(moments), tally.class_moments().transpose(2, 0, 1)])
    whole_table = {name: np.array([each.value(name) for each in tallies]).T for name in WHOLE_TABLE}
    areas = [ranking.values(rows) for rows in parts]
    shared, curve = {name: np.array([each[name] for each in areas]) for name in areas[0]}, ranking.curve()
    return {
        member.policy.name: Scores(
            stacked[..., place],
            {name: values[place] for name, values in whole_table.items()} | shared,
            tally.confusion,
            place,
            curve,
            member.procedure.learned,
            member.tuning,
        )
        for place, member in enumerate(members)
    }
