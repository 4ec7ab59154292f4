"""What a study of trials adds to any other: error rates on dev and on test, and the curves of each system."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from demur.data.trials import GENUINE, IMPOSTOR, TrialSet
from demur.metrics.error_rates import Side
from demur.metrics.family import Family
from demur.study import verdict
from demur.study.differences import tested_gaps
from demur.study.protocols import Fold
from demur.study.results import UNDEFINED, PolicyResult, Results
from demur.study.sweeps import run_together
from demur.study.trial_curves import system_curves
from demur.study.trial_rates import Pooled, diverge
from demur.study.trial_results import TrialCounts, Verification
from demur.training.models import Models
from demur.training.readings import OnDemand, OutOfFold
from demur.training.trainer import Trained
from demur_dsl.plan import Plan, Policy

COMPARED = ("hter", "far", "frr")


def measure_sides(
    fold: Fold, kinds: Sequence[Sequence[Trained]], families: Sequence[Family], tested: Callable[[Models], OnDemand]
) -> dict[str, Side]:
    """The `families` have been run on the `tested` readings. Gives nothing unless the rows are trials."""
    if not isinstance(fold.test.dataset, TrialSet):
        return {}
    seed, dev = kinds[0][0].models.setting.seed, (fold.dev or fold.train).known
    # As in training: a classifier that learns from the dev trials themselves is read out of fold.
    held_out = cache(lambda models: (OnDemand if fold.dev else OutOfFold)(models, dev))
    runs = {"test": (fold.test, tested, families)}
    if len(dev):
        runs = {"dev": (dev, held_out, [run_together(each, held_out(each[0].models)) for each in kinds]), **runs}
    sides = {}
    for name, (sample, readings, decided) in runs.items():
        side = sides[name] = Side(sample, seed)
        for members, family in zip(kinds, decided, strict=True):
            for system in (each for each in _systems(members[0].policy) if each not in side.systems):
                side.add_system(system, readings(members[0].models))
            for place, member in enumerate(members):
                side.add_policy(member.policy.name, family.decisions(place))
    return sides


def verified(results: Results, plan: Plan, splits: Sequence[Mapping[str, Side]]) -> Results:
    """The same results, compared on the error rates."""
    names = list(results.policies)
    sides = {name: Pooled([split[name] for split in splits], names) for name in splits[0]}
    systems = [found[0] if len(found := _systems(policy)) == 1 else None for policy in plan.policies]
    rates = {name: side.estimates(systems) for name, side in sides.items()}
    baseline = names.index(results.baseline)
    ranked = np.array([bool(policy.versus_baseline) for policy in results.policies.values()])
    gaps = tested_gaps([sides["test"].gaps(metric, baseline) for metric in COMPARED], ranked)
    policies = {}
    for place, (name, policy) in enumerate(results.policies.items()):
        dev, test = rates["dev"][place] if "dev" in rates else {}, rates["test"][place]
        # These two go by calibrated masses, which take dev trials.
        blind = {} if dev else dict.fromkeys(("aurc", "auroc"), UNDEFINED)
        policies[name] = replace(
            policy,
            metrics={**policy.metrics, **test, **blind},
            versus_baseline={each: gap[place] for each, gap in zip(COMPARED, gaps, strict=True) if ranked[place]},
            risk_coverage=[],
            dev=dev,
            diverges=[metric for metric in dev if metric in COMPARED and diverge(dev[metric], test[metric])],
            failures={
                role: TrialCounts(*np.sum([each.errors[name].failures for each in side.sides], axis=0).tolist())
                for role, side in sides.items()
            },
        )
    front, front_metrics = verdict.front(policies, ("frr", "far", *["deferred"] * _defers(policies)))
    return replace(
        results,
        compared=list(COMPARED),
        policies=policies,
        front=front,
        front_metrics=front_metrics,
        summary=verdict.summary(policies, results.baseline, COMPARED),
        verification=_overview({name: side.sides for name, side in sides.items()}),
    )


def _systems(policy: Policy) -> list[str]:
    return list(dict.fromkeys(str(step.using) for step in policy.readings if step.reads == "evidence"))


def _defers(policies: Mapping[str, PolicyResult]) -> bool:
    return any(policy.metrics["deferred"].value for policy in policies.values())


def _overview(sides: Mapping[str, Sequence[Side]]) -> Verification:
    datasets = [side.sample.dataset for side in sides["test"]]
    enrolled = sum(len(each.enrolment or ()) for each in datasets if isinstance(each, TrialSet))
    counts = {
        name: TrialCounts(*(sum(len(side.pairs(kind)[0]) for side in splits) for kind in (GENUINE, IMPOSTOR)))
        for name, splits in sides.items()
    }
    curves = {}
    for system in sides["test"][0].systems:
        scored = {name: [side.systems[system] for side in splits] for name, splits in sides.items()}
        scored = {name: found for name, found in scored.items() if all(np.isfinite(each.eer[0]) for each in found)}
        if "test" in scored:
            curves[system] = system_curves(scored)
    return Verification(enrolled or None, counts, curves)
