"""Features of images that learn nothing."""

from abc import abstractmethod
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Floats, Ints
from demur.cluster import Cluster
from demur.data.dataset import Sample
from demur.data.images import Images, Pixels
from demur.data.images.patches import Patches
from demur.data.images.sources import attempt
from demur.features.base import Spec, View
from demur.features.image_reader import Described, ImageReader, for_each
from demur.notes import collecting
from demur.setting import State

__all__ = ["Described", "ImageViewer"]


class ImageViewer(ImageReader[Spec]):
    """A kind of features gives `width` and `describe`, and `describe_stack` if it is quicker on many at once."""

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

    def prepare(self, sample: Sample, cluster: Cluster) -> None:
        def describe(rows: Ints) -> tuple[Ints, Floats]:
            with collecting():
                view = self.extract({}, Sample(sample.dataset, rows))
            return rows[view.sound], view.values[view.sound]

        for rows, values in cluster.map(describe, self.shares(sample, cluster)):
            self.known(sample.dataset, self.recipe).store(rows, values)

    def described(self, images: Images, run: Ints) -> Described:
        # A large image has tiles by the hundred thousand, and each is quicker to describe than to keep in a file.
        if self.revision is not None and not isinstance(images, Patches):
            return for_each(partial(self.cached, images), run)
        if isinstance(batch := images.read(run), np.ndarray):
            return self.describe_stack(batch)
        return [attempt(self.describe, image) for image in batch]

    def cached(self, images: Images, row: int) -> NDArray[Any]:
        return self.cache.fetch(self.recipe + images.fingerprint(row), lambda: self.describe(images.image(row)))
