"""Shares the folds of a study among the cores, or among the workers of a cluster."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from demur.cluster import Cluster
from demur.data.dataset import Dataset, Sample
from demur.data.trials.datasets import TrialSet
from demur.features.image_reader import ImageReader
from demur.registry import implementation
from demur.setting import Setting
from demur.study.fold import Tested
from demur.study.protocols import Fold

Work = Callable[[Fold], Tested]


def in_threads(work: Work, folds: Sequence[Fold], jobs: int | None) -> Iterator[Tested]:
    """The heavy work releases the interpreter. BLAS keeps to one thread, so that its sums round the same way."""
    workers = ThreadPoolExecutor(jobs or cpu_count(), initializer=lambda: threadpool_limits(1, "openmp"))
    try:
        with threadpool_limits(1):
            yield from workers.map(work, folds)
    finally:
        workers.shutdown(wait=False, cancel_futures=True)


def on_cluster(cluster: Cluster, work: Work, folds: Sequence[Fold], setting: Setting) -> Iterator[Tested]:
    samples = [sample for fold in folds for sample in (fold.train, fold.dev, fold.test) if sample is not None]
    datasets = list(dict.fromkeys(sample.dataset for sample in samples))
    _describe_images(cluster, samples, setting)
    return cluster.map(lambda fold: work(fold).detached(), folds, [setting, *folds, *samples, *datasets])


def _describe_images(cluster: Cluster, samples: Sequence[Sample], setting: Setting) -> None:
    """Before the folds, each of which would otherwise describe every image on its own worker."""
    plan, rows = setting.plan, dict[Dataset, list[Sample]]()
    for sample in samples:
        trials = sample.dataset
        for pictured in (trials.probes, trials.enrolment) if isinstance(trials, TrialSet) else (sample,):
            if pictured is not None and pictured.dataset.images is not None:
                rows.setdefault(pictured.dataset, []).append(pictured)
    read = {view for policy in plan.policies for step in policy.readings for view in plan.views_read(step)}
    for extractor in (each.extractor for each in plan.features if each.name in read):
        if isinstance(viewer := implementation(extractor)(extractor, setting), ImageReader):
            for dataset, parts in rows.items():
                viewer.prepare(Sample(dataset, np.unique(np.concatenate([part.rows for part in parts]))), cluster)
