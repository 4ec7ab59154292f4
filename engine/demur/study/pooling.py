"""From each policy's scores on each fold to its estimates and tests."""

from collections.abc import Sequence

import numpy as np

from demur.arrays import Bools, Floats
from demur.metrics.confusion import WHOLE_TABLE, Confusion, entropy_removed
from demur.metrics.fates import RATIOS
from demur.study.answer_tables import answer_tables, pooled_confusion
from demur.study.design import Design
from demur.study.differences import differences
from demur.study.fold import Tested
from demur.study.intervals import defined_mean, interval, ratio_spread, replicate_spread
from demur.study.levels import pooled_cascade
from demur.study.results import UNDEFINED, Estimate, Goal, PolicyResult
from demur.study.rounding import written
from demur.study.scoring import Scores
from demur_dsl.metrics import METRICS
from demur_dsl.plan import Plan

_FRACTIONAL = ("u65", "u80", "set_size", "cost")
_OF_UNKNOWN = ("unknown_rejected", "open_auroc", "oscr")


def pool(plan: Plan, classes: tuple[str, ...], tested: Sequence[Tested], design: Design) -> dict[str, PolicyResult]:
    scores = [[fold.scores[policy.name] for fold in tested] for policy in plan.policies]
    moments = np.array([[each.moments for each in folds] for folds in scores]).transpose(2, 1, 3, 0)
    learned = np.array([plan.is_learned(policy) for policy in plan.policies])
    baseline = [policy.name for policy in plan.policies].index(plan.baseline)
    ratios, gains, by_class = np.split(moments, [len(RATIOS), len(RATIOS) + len(plan.compared)])
    confusion = pooled_confusion(scores)
    metrics = _metrics(dict(zip(RATIOS, ratios, strict=True)), scores, confusion, design, learned)
    spreads = [ratio_spread(each, design, learned) for each in by_class]
    accuracies = [
        _estimates(np.array([spread.value, *interval(spread, True)]), each)
        for spread, each in zip(spreads, by_class, strict=True)
    ]
    ranked = np.array([not policy.oracle and place != baseline for place, policy in enumerate(plan.policies)])
    gaps, tables = (
        differences(gains, design, learned | learned[baseline], ranked),
        answer_tables(confusion, bool(plan.unknown)),
    )
    curves = written(defined_mean(np.array([[each.curve for each in folds] for folds in scores]).swapaxes(0, 1)))
    return {
        policy.name: PolicyResult(
            policy.family,
            dict(policy.swept),
            {name: metrics[name][place] if name in metrics else UNDEFINED for name in METRICS},
            {name: each[place] for name, each in zip(classes, accuracies, strict=True)},
            {name: each[place] for name, each in zip(plan.compared, gaps, strict=True) if ranked[place]},
            tables[place],
            curves[place],
            _learned(folds),
            _goal(folds),
            pooled_cascade([each.cascade for each in folds]),
            policy.oracle,
        )
        for place, (policy, folds) in enumerate(zip(plan.policies, scores, strict=True))
    }


def _metrics(
    ratios: dict[str, Floats], scores: Sequence[Sequence[Scores]], confusion: Confusion, design: Design, learned: Bools
) -> dict[str, list[Estimate]]:
    designs = {name: design.for_unknown_rows() if name in _OF_UNKNOWN else design for name in METRICS}
    spreads = {name: ratio_spread(each, designs[name], learned) for name, each in ratios.items()}
    for name in scores[0][0].replicates:
        by_fold = np.array([[each.replicates[name][0] for each in folds] for folds in scores]).T
        by_part = np.array([folds[0].replicates[name][1:] for folds in scores]).T
        value = WHOLE_TABLE[name](confusion) if name in WHOLE_TABLE else defined_mean(by_fold)
        units = np.minimum(*(spreads[each].units for each in ("accuracy", _scarcest(name))))
        spreads[name] = replicate_spread(value, by_fold, by_part, units, designs[name], learned)
    bounds = {name: np.array([each.value, *interval(each, METRICS[name].is_share)]) for name, each in spreads.items()}
    bounds["set_size"] = np.maximum(bounds["set_size"], 1)
    if len(confusion.classes) == 2:
        bounds["delta_h"][1:] = _entropy_bounds(*bounds["mean_class_accuracy"][1:])
    return {name: _estimates(each, None if name in _FRACTIONAL else ratios.get(name)) for name, each in bounds.items()}


def _scarcest(name: str) -> str:
    """The ratio whose rows limit what can be known of a metric."""
    return "unknown_rejected" if name in _OF_UNKNOWN else "risk" if name == "aurc" else "accuracy"


def _entropy_bounds(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """ΔH is a function of the mean class accuracy that is least at ½, so its interval is the image of that one's."""
    return entropy_removed(np.clip(0.5, low, high)), np.maximum(entropy_removed(low), entropy_removed(high))


def _estimates(bounds: Floats, moments: Floats | None) -> list[Estimate]:
    """From the value and both ends × policies."""
    counts = [] if moments is None else moments.sum(axis=0)[:2].round().astype(int).tolist()
    return list(map(Estimate, *written(np.maximum(bounds, 0)), *counts))


def _learned(folds: Sequence[Scores]) -> dict[str, list[float | None]]:
    labels = dict.fromkeys(label for each in folds for label in each.learned)
    return {label: written([each.learned.get(label, np.nan) for each in folds]) for label in labels}


def _goal(folds: Sequence[Scores]) -> Goal | None:
    if not (tunings := [each.tuning for each in folds if each.tuning]):
        return None
    reached = {name: written([each.reached[name] for each in tunings]) for name in tunings[0].reached}
    return Goal(str(tunings[0].goal), sum(each.feasible for each in tunings), reached)
