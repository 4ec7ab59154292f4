"""Runs a study: every policy on the same splits, which are shared among the cores."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from demur.cluster import Cluster
from demur.data.dataset import LEFT_OUT, MIXED, UNKNOWN, Dataset
from demur.data.loading import load
from demur.notes import collecting
from demur.policy.flow import Procedure
from demur.study import verdict
from demur.study.design import Design
from demur.study.fold import Tested, run_fold
from demur.study.pooling import pool
from demur.study.protocols import Fold
from demur.study.results import DataSummary, Results
from demur.study.spreading import in_threads, on_cluster
from demur.study.trial_splits import folds_of
from demur.study.verifying import verified
from demur.training.models import Models
from demur.training.setup import settle_on
from demur_dsl.compiler import Program
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError, in_order
from demur_dsl.operators.study import Split

Progress = Callable[[int, int], None]
"""Is told how many steps are done, and of how many."""


@dataclass(frozen=True)
class Study:
    results: Results
    tested: list[Tested]


def run_study(
    program: Program,
    folder: Path,
    data: Any = None,
    params: Mapping[str, object] | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    cluster: Cluster | None = None,
) -> Study:
    plan, progress = program.plan, progress or (lambda done, total: None)
    if not plan.policies:
        raise PolicyError(
            Diagnostic(Code.MISSING, "the file has no policy to run", None, "add `policy plain = argmax betP`")
        )
    if cluster and plan.scan:
        folder = folder.absolute()  # The workers open its files.
    with collecting() as notes:
        loaded = load(plan, folder, data)
        if "all" not in loaded.datasets and not plan.study.span():
            plan = plan.model_copy(update={"study": Split()})  # Named tables in memory fix the split too.
        setting, warnings = settle_on(plan, loaded.classes, next(iter(loaded.datasets.values())), folder)
        folds = folds_of(plan.study, loaded.datasets, loaded.classes)
        # Whatever is too large is refused here, before any training.
        Models(setting, None)
        blanks = {policy.name: Procedure.of(policy.steps, setting) for policy in plan.policies}
    if any(map(plan.views, (each.name for each in plan.evidence))):
        import sklearn.svm  # noqa: F401  Loads its BLAS and OpenMP, so that the limit below reaches them.
    design = Design.of(folds)
    parted = None if design.disjoint else folds[0]

    def work(fold: Fold) -> Tested:
        return run_fold(setting, blanks, fold, fold is parted, fold is folds[0])

    tested: list[Tested] = []
    progress(0, len(folds))
    for each in on_cluster(cluster, work, folds, setting) if cluster else in_threads(work, folds, jobs):
        tested.append(each)
        progress(len(tested), len(folds))
    summaries = {name: _summary(dataset) for name, dataset in loaded.datasets.items()}
    policies = pool(plan, loaded.classes, tested, design)
    notes = [*map(str, in_order([*program.warnings, *warnings])), *loaded.notes, *notes]
    notes += sorted({note for each in tested for note in each.notes}) + verdict.cautions(
        policies, len(folds), plan.verifies
    )
    results = Results(
        Path(program.source.name).name,
        program.text,
        {name: str(value) for name, value in (params or {}).items()},
        list(loaded.classes),
        list(plan.unknown),
        summaries,
        plan.study.describe(),
        len(folds),
        plan.baseline,
        list(plan.compared),
        policies,
        *verdict.front(policies, plan.compared),
        verdict.summary(policies, plan.baseline, plan.compared),
        notes,
        versions(),
        scenes=tested[0].scenes,
    )
    return Study(verified(results, plan, [each.sides for each in tested]) if plan.verifies else results, tested)


def versions() -> dict[str, str]:
    return {name: version(name) for name in ("demur", "numpy", "scikit-learn")}


def _summary(dataset: Dataset) -> DataSummary:
    truth, table = dataset.everything().truth, dataset.table
    unknown, left_out = (int(np.count_nonzero(truth == kind)) for kind in (UNKNOWN, LEFT_OUT))
    known, mixed = int(np.count_nonzero(truth >= 0)), int(np.count_nonzero(truth <= MIXED))
    groups = None if dataset.groups is None else len(np.unique(dataset.groups[truth != LEFT_OUT]))
    return DataSummary(Path(table.name).name, table.digest(), len(truth), known, unknown, left_out, groups, mixed)
