"""Bags of visual words (Csurka, Dance, Fan, Willamowski and Bray, "Visual categorization with bags of keypoints").

Descriptors do not depend on the training rows, so each image's are made once and wait on disk for every vocabulary.
"""

import hashlib
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Ints
from demur.cluster import Cluster
from demur.data.dataset import Dataset, Sample
from demur.data.images import Images, Unusable, map_runs
from demur.data.images.sources import attempt
from demur.data.splits import generator
from demur.features.base import View
from demur.features.cache import Cache, open_cache
from demur.features.encodings import COMPONENTS, count_words, fisher_vector, fit_centres, fit_mixture
from demur.features.image_reader import ImageReader, Known, for_each
from demur.registry import implements
from demur.setting import Setting, State
from demur_dsl.errors import InputError
from demur_dsl.operators.image_features import HsvWords, PatchWords, SiftWords, Words

_LENGTHS = {"hsv_words": 3, "patch_words": 48, "sift_words": 128}
_SAMPLED_DESCRIPTORS = 30_000
_SAMPLED_IMAGES = 2000


@implements(HsvWords)
@implements(PatchWords)
@implements(SiftWords)
class WordViewer(ImageReader[Words]):
    revision = 1

    def __init__(self, spec: Words, setting: Setting) -> None:
        super().__init__(spec, setting)
        self._known: WeakKeyDictionary[Dataset, dict[Hashable, Known]] = WeakKeyDictionary()

    @property
    def cache(self) -> Cache:
        return open_cache(needed=True)

    @property
    def width(self) -> int:
        fisher = self.spec.encoding == "fisher"
        return self.spec.word_count * (2 * min(_LENGTHS[self.spec.op], COMPONENTS) if fisher else 1)

    def fit(self, training: Sample) -> State:
        images, seed = self.images_of(training), self.setting.seed
        rows = np.sort(generator(seed, "words").permutation(training.rows)[:_SAMPLED_IMAGES])
        prints = (attempt(images.fingerprint, row) for row in rows.tolist())
        key = b"".join([self.recipe, b" vocabulary %d " % seed, *(each for each in prints if isinstance(each, bytes))])
        record = self.cache.fetch(key, lambda: _as_record(self._learn(Sample(training.dataset, rows))))
        return {name: np.array(record[name]) for name in record.dtype.names or ()}

    def extract(self, state: State, sample: Sample) -> View:
        images = self.images_of(sample)
        key = self.recipe + hashlib.sha256(b"".join(state[name].tobytes() for name in sorted(state))).digest()

        def encoded(row: int) -> NDArray[Any]:
            return self.cache.fetch(key + images.fingerprint(row), lambda: self._encode(state, images, row))

        return self.gather(sample, key, partial(for_each, encoded))

    def prepare(self, sample: Sample, cluster: Cluster) -> None:
        """The descriptors stay in the workers' cache."""
        images = self.images_of(sample)

        def describe(rows: Ints) -> None:
            for row in rows.tolist():
                attempt(partial(self._descriptors, images), row)

        list(cluster.map(describe, self.shares(sample, cluster)))

    def known(self, dataset: Dataset, key: Hashable) -> Known:
        """Not with the dataset: no other split has this vocabulary, and its features should go when it does."""
        return self._known.setdefault(dataset, {}).setdefault(key, Known(len(dataset), self.width))

    def _learn(self, training: Sample) -> State:
        """Every image gives as many descriptors, each as likely as its weight."""
        images, quota = self.images_of(training), -(-_SAMPLED_DESCRIPTORS // max(len(training), 1))

        def drawn(row: int) -> NDArray[Any]:
            descriptors, weights = self._descriptors(images, row)
            random = generator(self.setting.seed, int.from_bytes(images.fingerprint(row)[:8]))
            return descriptors[random.choice(len(weights), quota, p=weights / weights.sum(dtype=np.float64))]

        with training.dataset.lock:  # Or two folds would describe the same images at once.
            runs = map_runs(images, training.rows, partial(for_each, drawn), self.spec.op)
        draws = [each for run in runs for each in run]
        if not (sound := [each for each in draws if not isinstance(each, Unusable)]):
            why = f"; {images.name(training.rows[0])}: {draws[0]}" if draws else ""
            raise InputError(f"`{self.spec.op}` has no training image to learn its words from{why}")
        sample = generator(self.setting.seed, "words").permutation(np.vstack(sound))
        return (fit_mixture if self.spec.encoding == "fisher" else fit_centres)(sample, self.spec.word_count)

    def _encode(self, state: State, images: Images, row: int) -> NDArray[Any]:
        if self.spec.encoding == "fisher":
            return fisher_vector(state, *self._descriptors(images, row))
        return count_words(state, *self._descriptors(images, row), nearest=3 if self.spec.encoding == "soft" else 1)

    def _descriptors(self, images: Images, row: int) -> tuple[NDArray[Any], NDArray[Any]]:
        from demur.features.regions import weighted_descriptors

        fingerprint = images.fingerprint(row)
        recipe = f"{self.spec.model_dump_json(exclude={'cost', 'words', 'encoding'})} {self.revision}".encode()

        def keep(name: str, compute: Callable[[], NDArray[Any]]) -> NDArray[Any]:
            return self.cache.fetch(f"{name} {self.revision}".encode() + fingerprint, compute)

        table = self.cache.fetch(recipe + fingerprint, lambda: weighted_descriptors(self.spec, images.image(row), keep))
        return table[:, :-1].astype(np.float32), table[:, -1].astype(np.float32)


def _as_record(state: State) -> NDArray[Any]:
    """Several arrays as one, which the cache can hold."""
    return np.array(tuple(state.values()), [(name, each.dtype, each.shape) for name, each in state.items()])
