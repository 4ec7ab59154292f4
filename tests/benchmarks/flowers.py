"""The time of the flower features, and what a cascade saves. It needs the photographs:

python -m tests.benchmarks.flowers DATA_DIR all    every view of all the photographs, from an empty cache and again
python -m tests.benchmarks.flowers DATA_DIR 13     each policy on the first draw's test images, all of them new
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from threadpoolctl import threadpool_limits

from demur.api.programs import open_program
from demur.data.images import image_dataset
from demur.data.loading import load
from demur.setting import Setting
from demur.study.trial_splits import folds_of
from demur.training.models import Models
from demur.training.readings import OnDemand
from demur.training.trainer import Trainer


def plan_of(protocol):
    return open_program(Path(__file__).parents[2] / f"specs/flowers-{protocol}.policy")[0].plan


def with_empty_cache(title, count, work, runs=1):
    with TemporaryDirectory() as os.environ["DEMUR_CACHE"]:
        for _ in range(runs):
            start, wall = process_time(), perf_counter()
            work()
            seconds, wall = process_time() - start, perf_counter() - wall
            print(f"{title}: {wall:.1f} s, {seconds:.1f} CPU seconds, {1000 * seconds / count:.1f} ms an image")


def time_features(folder):
    plan = plan_of(13)

    def describe():
        sample = image_dataset(folder / "flowers").everything()
        Models(Setting(plan, ()), sample).view([each.name for each in plan.features], sample)

    with_empty_cache("all views", len(image_dataset(folder / "flowers")), describe, runs=2)


def time_policies(folder, protocol):
    plan = plan_of(protocol)
    loaded = load(plan, folder)
    setting = Setting(plan, loaded.classes)
    fold = folds_of(plan.study, loaded.datasets, loaded.classes)[0]
    trainer = Trainer(setting, fold.train)
    policies = [trainer.train(each) for each in plan.policies if each.name in {"fusion", "by_row", "by_class"}]
    for each in policies:
        each.models.train_for(each.policy.readings)
    files = [fold.test.dataset.images.entries[row] for row in fold.test.rows]
    for each in policies:

        def decide(trained=each):
            models = Models(setting, None, trained.models.states)
            trained.procedure.run(OnDemand(models, image_dataset(files).everything()))

        with_empty_cache(each.policy.name, len(files), decide)


if __name__ == "__main__":
    with threadpool_limits(1):
        time_features(Path(sys.argv[1])) if sys.argv[2] == "all" else time_policies(Path(sys.argv[1]), sys.argv[2])
