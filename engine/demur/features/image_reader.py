"""What all features of images share: reading, threads, faults, and never doing the same work twice."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Ints, require_memory
from demur.cluster import Cluster
from demur.data.dataset import Dataset, Sample
from demur.data.images import Images, Unusable, map_runs
from demur.data.images.sources import attempt
from demur.faults import Faults
from demur.features.base import Spec, View, Viewer
from demur.features.cache import Cache, open_cache
from demur.notes import tell
from demur.setting import Setting
from demur_dsl.diagnostics import Code, PolicyError

Described = NDArray[Any] | Sequence[NDArray[Any] | Unusable]
"""For each row of a run its features, or why it has none."""


def for_each(work: Callable[[int], NDArray[Any]], run: Ints) -> Described:
    return [attempt(work, row) for row in run.tolist()]


class ImageReader(Viewer[Spec]):
    revision: ClassVar[int | None] = None
    """Set it to cache the features on disk, and raise it whenever they change. Quick ones are better made again."""

    def __init__(self, spec: Spec, setting: Setting) -> None:
        super().__init__(spec, setting)
        self.recipe = f"{spec.model_dump_json(exclude={'cost'})} {self.revision}".encode()

    @property
    def cache(self) -> Cache:
        """Asked for where the work is done, which may be another machine."""
        return open_cache()

    @property
    @abstractmethod
    def width(self) -> int: ...

    @abstractmethod
    def prepare(self, sample: Sample, cluster: Cluster) -> None:
        """Has the workers do now what no split changes. An image that fails is left for the fold that needs it."""

    def shares(self, sample: Sample, cluster: Cluster) -> list[Ints]:
        """The rows, in a few parts for each worker."""
        return np.array_split(sample.rows, min(4 * cluster.threads, len(sample)))

    def images_of(self, sample: Sample) -> Images:
        if sample.dataset.images is None:
            message = f"`{self.spec.op}` describes images, and these rows are a table"
            raise PolicyError(self.spec.say(Code.DATA, message, "read them with `data images`"))
        return sample.dataset.images

    def known(self, dataset: Dataset, key: Hashable) -> "Known":
        return dataset.remember(key, lambda: Known(len(dataset), self.width))

    def gather(self, sample: Sample, key: Hashable, work: Callable[[Ints], Described]) -> View:
        """Does the `work` on the rows that no fold or policy has asked for under this `key`."""
        dataset, images = sample.dataset, self.images_of(sample)
        require_memory(len(sample) * self.width, f"`{self.spec.op}` on {len(sample):,} images", "take fewer features")
        with dataset.lock:
            known = self.known(dataset, key)
            missing = np.unique(sample.rows[known.codes[sample.rows] < 0])
            faults = map_runs(images, missing, lambda run: known.store(run, work(run)), self.spec.op)
            if self.cache.failure:
                tell(self.cache.failure)
            for row, fault in (each for run in faults for each in run):
                known.reasons.append(f"{images.name(row)}: {fault}")
                known.codes[row] = len(known.reasons)
                tell(f"{known.reasons[-1]}; this row is invalid")
            return View(known.values[sample.rows], Faults(known.codes, tuple(known.reasons)).take(sample.rows))


class Known:
    """The features so far. Rows that are never written take no memory."""

    def __init__(self, rows: int, width: int) -> None:
        self.values = np.zeros((rows, width))
        self.codes = np.full(rows, -1, np.int32)
        self.reasons: list[str] = []

    def store(self, run: Ints, described: Described) -> list[tuple[int, Unusable]]:
        if isinstance(described, np.ndarray):
            self.values[run], self.codes[run] = described, 0
            return []
        faults = []
        for row, values in zip(run.tolist(), described, strict=True):
            if isinstance(values, Unusable):
                faults.append((row, values))
            else:
                self.values[row], self.codes[row] = values, 0
        return faults
