"""Trains one policy on all the rows that may be trained on, by the same path as a study's fold."""

from collections.abc import Mapping
from math import isfinite
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from demur.data.dataset import Sample
from demur.data.loading import load
from demur.data.trials.datasets import learned_from
from demur.notes import collecting, tell
from demur.setting import Setting
from demur.shipping.fitted import Fitted, GoalOutcome
from demur.shipping.manifest import Provenance
from demur.study.run import versions
from demur.study.trial_splits import fitting_rows
from demur.training.models import Models
from demur.training.setup import settle_on
from demur.training.trainer import Trainer
from demur_dsl.compiler import Program
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError, in_order
from demur_dsl.errors import InputError, listing, suggest
from demur_dsl.operators.data import Columns
from demur_dsl.plan import Plan, Policy


def choose(plan: Plan, name: str | None) -> Policy:
    """By its name, in which spaces do not count. The name of a sweep will do only if the sweep has one member."""
    names = [policy.name for policy in plan.policies]
    if not names:
        hint = "add `policy plain = argmax betP`"
        raise PolicyError(Diagnostic(Code.MISSING, "the file has no policy to fit", None, hint))
    found = [policy for policy in plan.policies if name in (None, policy.name, policy.family)] or [
        policy for policy in plan.policies if policy.name.replace(" ", "") == str(name).replace(" ", "")
    ]
    if not found:
        raise InputError(f"no policy is called `{name}`; {suggest(str(name), names)}")
    if len(found) > 1:
        raise InputError(f"a model holds one policy; name it with `--policy`: {listing(each.name for each in found)}")
    return found[0]


def fit_program(
    program: Program, name: str | None, folder: Path, data: Any, params: Mapping[str, object]
) -> tuple[Fitted, Provenance]:
    plan, policy = program.plan, choose(program.plan, name)
    with collecting() as notes:
        loaded = load(plan, folder, data)
        training, dev = fitting_rows(plan.study, loaded.datasets)
        setting, warnings = settle_on(plan, loaded.classes, training.dataset, folder)
        if any(map(plan.views_read, policy.readings)):
            import sklearn.svm  # noqa: F401  Loads its BLAS and OpenMP, so that the limit below reaches them.
        with threadpool_limits(1):  # Sums then round the same way on any number of cores.
            fitted = train(setting, policy, training, dev)
    for note in dict.fromkeys([*map(str, in_order([*program.warnings, *warnings])), *loaded.notes, *notes]):
        tell(note)
    table = training.dataset.table
    return fitted, Provenance(
        versions=versions(),
        file=Path(program.source.name).name,
        text=program.text,
        params={name: str(value) for name, value in params.items()},
        data=Path(table.name).name,
        sha256=table.digest(),
        rows=len(training.known),
    )


def train(setting: Setting, policy: Policy, training: Sample, dev: Sample | None = None) -> Fitted:
    if policy.oracle:
        message = "an oracle looks at the true class, which new rows do not have"
        raise PolicyError(policy.say(Code.MISPLACED, message, "it belongs in a study; fit an honest policy"))
    rows = training
    if setting.plan.scan:  # Its imports are slow.
        from demur.detection.mining import enriched

        rows = enriched(setting, training, dev)
    trained = Trainer(setting, rows, dev).train(policy)
    trained.models.train_for(policy.readings)
    plan, states = _pruned(setting.plan, policy), dict(sorted(trained.models.states.items()))
    _tell_of_faults(plan, trained.models, learned_from(training).known)
    read = {column for state in states.values() for column in state.get("columns", ())}
    offered = dict.fromkeys(
        column for rows in (training, learned_from(training)) for column in rows.dataset.table.columns
    )
    columns = tuple(column for column in offered if column in read)
    goal = None
    if tuning := trained.tuning:
        reached = {name: value if isfinite(value) else None for name, value in tuning.reached.items()}
        goal = GoalOutcome(str(tuning.goal), tuning.feasible, reached)
        if not goal.feasible:
            tell(f"the goal {goal}")
    return Fitted(plan, setting.classes, columns, trained.procedure.states, states, goal)


def _pruned(plan: Plan, policy: Policy) -> Plan:
    """Only after training: which columns are features depends on what all the file's evidence reads."""
    evidence = {each.name for each in plan.lineage(*(step.using for step in policy.readings))}
    views = {view for step in policy.readings for view in plan.views_read(step)}
    kept = {
        "features": tuple(each for each in plan.features if each.name in views),
        "evidence": tuple(each for each in plan.evidence if each.name in evidence),
        "policies": (policy,),
        "scan": plan.scan[:1],
        "study": plan.study.replace(baseline=None),
    }
    cut = tuple(each for each in plan.data if each.cut)[:1]  # New images are cut as the training images were.
    return plan.model_copy(update={**kept, "data": cut, "expectations": ()})


def _tell_of_faults(plan: Plan, models: Models, training: Sample) -> None:
    for features in (each for each in plan.features if isinstance(each.extractor, Columns)):
        if faults := models.view([features.name], training).faults:
            rows = np.flatnonzero(faults.codes)
            place, reason = training.dataset.table.place(training.rows[rows[0]]), faults.codes[rows[0]] - 1
            others = f", nor are {len(rows) - 1:,} more with such a fault" if len(rows) > 1 else ""
            tell(f"{place}: {faults.reasons[reason]}; this row is not trained on{others}")
