"""Where the rows of a cascade went: each level's regions, and the ways between the levels."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from demur.arrays import Ints
from demur.data.dataset import MIXED
from demur.metrics.fates import Fates
from demur.policy.decisions import FIRST_ANSWER, OUTCOMES
from demur.policy.flow import Flow, Procedure
from demur.study.results import REGIONS, Cascade, Level, Passage


def cascade(procedure: Procedure, flow: Flow, truth: Ints) -> Cascade | None:
    """Of one fold. A level is a step that marks regions, and a row that none of them settles goes on to its outcome.

    Mixed tiles are not counted.
    """
    marking = {judge: number for number, judge in enumerate(procedure.judges.values(), 1) if judge.spec.routes}
    if not marking:
        return None
    lines = len(procedure.setting.classes) + bool(procedure.setting.plan.unknown)
    right = Fates(flow.decisions, flow.decisions.fates, truth).exact
    came_from = np.full(len(truth), -1)  # A level's step times three, plus the region.
    levels, passages = [], []
    for judge, step in marking.items():
        rows, regions = np.empty(0, np.intp), np.empty(0, np.intp)
        if (verdict := flow.verdicts.get(judge)) is not None:
            rows = np.arange(len(truth))[flow.trail[judge]]
            masks = [
                np.zeros(len(rows), bool) if each is None else each for each in (verdict.boundary, verdict.negative)
            ]
            pure = truth[rows] > MIXED
            rows, regions = rows[pure], (masks[0] + 2 * masks[1])[pure]
        counts = np.bincount(
            np.where(truth[rows] < 0, lines - 1, truth[rows]).astype(np.intp) * 3 + regions, minlength=3 * lines
        )
        passages += _passages(came_from[rows], step)
        came_from[rows] = 3 * step + regions
        evidence = str(getattr(judge.spec, "using", ""))
        levels.append(Level(step, evidence, counts.reshape(-1, 3).tolist(), int(right[rows][regions == 0].sum())))
    outcomes = np.minimum(flow.decisions.fates, FIRST_ANSWER)
    for fate, outcome in enumerate(OUTCOMES):
        passages += _passages(came_from[(outcomes == fate) & (came_from % 3 > 0)], outcome)
    return Cascade(levels, passages)


def _passages(sources: Ints, to: int | str) -> list[Passage]:
    codes, counts = np.unique(sources[sources >= 0], return_counts=True)
    return [
        Passage(code // 3, REGIONS[code % 3], to, count)
        for code, count in zip(codes.tolist(), counts.tolist(), strict=True)
    ]


def pooled_cascade(folds: Sequence[Cascade | None]) -> Cascade | None:
    if not (parts := list(filter(None, folds))):
        return None
    levels = [
        Level(
            same[0].step,
            same[0].evidence,
            np.sum([each.counts for each in same], axis=0).tolist(),
            sum(each.right for each in same),
        )
        for same in zip(*(part.levels for part in parts), strict=True)
    ]
    ways: Counter[tuple[int, str, int | str]] = Counter()
    for passage in (passage for part in parts for passage in part.passages):
        ways[passage.step, passage.region, passage.to] += passage.rows
    return Cascade(levels, [Passage(*way, rows) for way, rows in ways.items()])
