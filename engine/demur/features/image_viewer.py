"""What all features of images share: reading, threads, faults, and never doing the same work twice."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Ints, require_memory
from demur.data.dataset import Sample
from demur.data.images import Images, Pixels, Unusable, map_runs
from demur.data.images.sources import attempt
from demur.faults import Faults
from demur.features.base import Spec, View, Viewer
from demur.features.cache import Cache
from demur.notes import tell
from demur.setting import Setting, State
from demur_dsl.diagnostics import Code, PolicyError

Described = NDArray[Any] | Sequence[NDArray[Any] | Unusable]
"""For each row of a run its features, or why it has none."""


class ImageViewer(Viewer[Spec]):
    """A kind of features gives `width` and `describe`, and `describe_stack` if it is quicker on many at once."""

    revision: ClassVar[int | None] = None
    """Set it to cache the features on disk, and raise it whenever they change. Quick ones are better made again."""

    def __init__(self, spec: Spec, setting: Setting) -> None:
        super().__init__(spec, setting)
        self.cache = Cache()
        self.recipe = f"{spec.model_dump_json(exclude={'cost'})} {self.revision}".encode()

    @property
    @abstractmethod
    def width(self) -> int: ...

    @abstractmethod
    def describe(self, image: Pixels) -> NDArray[Any]:
        """Raises `Unusable` for an image that it can make nothing of."""

    def describe_stack(self, images: Pixels) -> Described:
        return [attempt(self.describe, image) for image in images]

    def fit(self, training: Sample) -> State:
        return {}

    def extract(self, state: State, sample: Sample) -> View:
        images = self.images_of(sample)
        return self.gather(sample, self.recipe, lambda run: self.described(images, run))

    def images_of(self, sample: Sample) -> Images:
        if sample.dataset.images is None:
            message = f"`{self.spec.op}` describes images, and these rows are a table"
            raise PolicyError(self.spec.say(Code.DATA, message, "read them with `data images`"))
        return sample.dataset.images

    def described(self, images: Images, run: Ints) -> Described:
        if self.revision is not None:
            return [attempt(lambda row: self.cached(images, row), row) for row in run.tolist()]
        if isinstance(batch := images.read(run), np.ndarray):
            return self.describe_stack(batch)
        return [attempt(self.describe, image) for image in batch]

    def cached(self, images: Images, row: int) -> NDArray[Any]:
        return self.cache.fetch(self.recipe + images.fingerprint(row), lambda: self.describe(images.image(row)))

    def gather(self, sample: Sample, key: Hashable, work: Callable[[Ints], Described]) -> View:
        """Does the `work` on the rows that no fold or policy has asked for under this `key`."""
        dataset, images = sample.dataset, self.images_of(sample)
        require_memory(len(sample) * self.width, f"`{self.spec.op}` on {len(sample):,} images", "take fewer features")
        with dataset.lock:
            known = dataset.remember(key, lambda: _Known(images, self.width))
            missing = np.unique(sample.rows[known.codes[sample.rows] < 0])
            faults = map_runs(images, missing, lambda run: known.store(run, work(run)), self.spec.op)
            self.cache.trim()
            if self.cache.failure:
                tell(self.cache.failure)
            for row, fault in (each for run in faults for each in run):
                known.reasons.append(f"{images.name(row)}: {fault}")
                known.codes[row] = len(known.reasons)
                tell(f"{known.reasons[-1]}; this row is invalid")
            return View(known.values[sample.rows], Faults(known.codes, tuple(known.reasons)).take(sample.rows))


class _Known:
    """The features so far. Rows that are never written take no memory."""

    def __init__(self, images: Images, width: int) -> None:
        self.values = np.zeros((len(images), width))
        self.codes = np.full(len(images), -1, np.int32)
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
