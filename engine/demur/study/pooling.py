"""From each policy's scores on each fold to its estimates and tests."""

import math
from collections.abc import Sequence

import numpy as np

from demur.arrays import Floats
from demur.metrics.confusion import WHOLE_TABLE, Confusion, Given
from demur.metrics.fates import RATIOS
from demur.policy.decisions import DEFERRED, INVALID, OUTCOMES, REJECTED
from demur.study.fold import Scores, Tested
from demur.study.intervals import LEVEL, Design, Spread, holm, interval, p_values, ratio_spread, replicate_spread
from demur.study.results import AnswerTable, Difference, Estimate, Goal, PolicyResult
from demur_dsl.frame import write
from demur_dsl.metrics import METRICS
from demur_dsl.plan import Plan

_FRACTIONAL = ("u65", "u80", "set_size", "cost")


def pool(plan: Plan, classes: tuple[str, ...], tested: Sequence[Tested], design: Design) -> dict[str, PolicyResult]:
    scores = [[fold.scores[policy.name] for fold in tested] for policy in plan.policies]
    moments = np.array([[each.moments for each in folds] for folds in scores]).transpose(2, 1, 3, 0)
    learned = np.array([plan.is_learned(policy) for policy in plan.policies])
    baseline = [policy.name for policy in plan.policies].index(plan.baseline)
    ratios, gains, by_class = np.split(moments, [len(RATIOS), len(RATIOS) + len(plan.compared)])
    spreads = {name: ratio_spread(each, design, learned) for name, each in zip(RATIOS, ratios, strict=True)}
    metrics = {
        name: _estimates(spreads[name], METRICS[name].is_share, None if name in _FRACTIONAL else each)
        for name, each in zip(RATIOS, ratios, strict=True)
    }
    tables = [Confusion.pooled([each.confusion for each in folds]) for folds in scores]
    for name in scores[0][0].replicates:
        values = np.array([[each.replicates[name] for each in folds] for folds in scores]).transpose(2, 1, 0)
        value = (
            np.concatenate([WHOLE_TABLE[name](table) for table in tables]) if name in WHOLE_TABLE else _mean(values[0])
        )
        replicates = values[0] if design.folds > 1 else values[1:, 0]
        spread = replicate_spread(value, replicates, spreads["accuracy"].units, design, learned)
        metrics[name] = _estimates(spread, METRICS[name].is_share)
    accuracies = [_estimates(ratio_spread(each, design, learned), True, each) for each in by_class]
    differences = _differences([ratio_spread(each, design, learned | learned[baseline]) for each in gains], baseline)
    return {
        policy.name: PolicyResult(
            policy.family,
            dict(policy.swept),
            {name: metrics[name][place] for name in METRICS},
            {name: each[place] for name, each in zip(classes, accuracies, strict=True)},
            {}
            if place == baseline
            else {name: each[place] for name, each in zip(plan.compared, differences, strict=True)},
            _answer_table(tables[place], bool(plan.unknown)),
            [_number(risk) for risk in _mean(np.array([each.curve for each in folds])).tolist()],
            {label: [_number(each.learned[label]) for each in folds] for label in folds[0].learned},
            _goal(folds),
        )
        for place, (policy, folds) in enumerate(zip(plan.policies, scores, strict=True))
    }


def _number(value: float) -> float | None:
    return round(value, 12) + 0.0 if math.isfinite(value) else None


def _mean(values: Floats) -> Floats:
    """Over the folds on which a value is defined."""
    count = np.isfinite(values).sum(axis=0)
    return np.asarray(np.nansum(values, axis=0) / np.where(count > 0, count, np.nan))


def _estimates(spread: Spread, share: bool, moments: Floats | None = None) -> list[Estimate]:
    low, high = interval(spread, share)
    counts = [()] * len(low) if moments is None else moments.sum(axis=0)[:2].round().astype(int).T.tolist()
    lines = zip(spread.value.tolist(), np.maximum(low, 0).tolist(), high.tolist(), counts, strict=True)
    return [Estimate(_number(value), _number(least), _number(most), *count) for value, least, most, count in lines]


def _differences(spreads: Sequence[Spread], baseline: int) -> list[list[Difference]]:
    """All the tests of a study are one family for Holm's correction."""
    raw = np.array([p_values(spread) for spread in spreads])
    adjusted, others = np.ones_like(raw), np.arange(raw.shape[1]) != baseline
    adjusted[:, others] = holm(raw[:, others].ravel()).reshape(len(raw), -1)
    return [
        [
            Difference(
                _number(value),
                _number(low),
                _number(high),
                float(f"{p:.6g}"),
                float(f"{p_holm:.6g}"),
                p_holm < 1 - LEVEL,
            )
            for value, low, high, p, p_holm in np.array(
                [spread.value, *interval(spread, False), own, corrected]
            ).T.tolist()
        ]
        for spread, own, corrected in zip(spreads, raw, adjusted, strict=True)
    ]


def _answer_table(table: Confusion, has_unknown: bool) -> AnswerTable:
    counts = {cell: round(count) for cell, count in zip(table.cells, table.counts[0].tolist(), strict=True) if count}
    given = {each for _, each in counts}
    answers = sorted(
        (each for each in given if isinstance(each, tuple)), key=lambda terms: (sum(map(len, terms)), terms)
    )
    outcomes = [fate for fate in (REJECTED, DEFERRED, INVALID) if fate in given]
    columns: list[Given] = [*answers, *outcomes]
    truths = [*range(len(table.classes)), *[-1] * has_unknown]
    return AnswerTable(
        [*table.classes, *["unknown"] * has_unknown],
        has_unknown,
        [write([[table.classes[member] for member in term] for term in terms]) for terms in answers],
        [OUTCOMES[fate] for fate in outcomes],
        [[counts.get((truth, each), 0) for each in columns] for truth in truths],
    )


def _goal(folds: Sequence[Scores]) -> Goal | None:
    if not (tunings := [each.tuning for each in folds if each.tuning]):
        return None
    reached = {name: [_number(each.reached[name]) for each in tunings] for name in tunings[0].reached}
    return Goal(str(tunings[0].goal), sum(each.feasible for each in tunings), reached)
