"""The evidence on some rows, worked out once and shared by every step and policy that asks for it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from demur.arrays import ALL, Floats, Ints, Rows
from demur.belief.masses import Masses
from demur.data.dataset import Sample
from demur.data.splits import inner_folds
from demur.faults import Faults
from demur_dsl.operators.reject import Reject

if TYPE_CHECKING:
    from demur.training.models import Models

EVIDENCE_FOLDS = 5
NOVELTY_FOLDS = 20
"""Many, because distances grow as training rows are taken away, and a threshold set on them would be too lenient."""


class Distances:
    def __init__(self, values: Floats, faults: Faults | None) -> None:
        self.values, self.faults = values, faults

    def take(self, rows: Rows) -> Distances:
        return Distances(self.values[rows], self.faults.take(rows) if self.faults else None)

    @classmethod
    def stack(cls, parts: Sequence[Distances]) -> Distances:
        faults = Faults.stack([part.faults for part in parts], [len(part.values) for part in parts])
        return cls(np.concatenate([part.values for part in parts]), faults)


class Fixed:
    """Masses that are simply given."""

    def __init__(self, masses: Masses) -> None:
        self._masses = masses

    def __len__(self) -> int:
        return len(self._masses)

    def masses(self, name: str, rows: Rows) -> Masses:
        return self._masses if rows is ALL else self._masses.take(rows)

    def novelty(self, spec: Reject, rows: Rows) -> tuple[Floats, Faults | None]:
        raise NotImplementedError("masses have no features")


class OnDemand:
    """A model's evidence on a sample. A row's evidence is worked out only once a step asks for that row."""

    def __init__(self, models: Models, sample: Sample) -> None:
        self.models, self.sample = models, sample
        self._known: dict[Hashable, tuple[Any, Ints | None]] = {}
        """What has been worked out, and each row's place in it (−1 if none), unless it is all rows in order."""

    def __len__(self) -> int:
        return len(self.sample)

    def masses(self, name: str, rows: Rows) -> Masses:
        masses: Masses = self._get(name, rows, lambda missing: self._masses(name, missing))
        return masses

    def novelty(self, spec: Reject, rows: Rows) -> tuple[Floats, Faults | None]:
        key = (self.models.setting.plan.views_read(spec), spec.method, spec.k)
        distances: Distances = self._get(key, rows, lambda missing: self._distances(spec, missing))
        return distances.values, distances.faults

    def _masses(self, name: str, rows: Rows) -> Masses:
        return self.models.masses(name, self.sample.take(rows), lambda other: self.masses(other, rows))

    def _distances(self, spec: Reject, rows: Rows) -> Distances:
        return Distances(*self.models.novelty(spec, self.sample.take(rows)))

    def _get(self, key: Hashable, rows: Rows, compute: Callable[[Rows], Any]) -> Any:
        if key not in self._known:
            places = None if rows is ALL else np.full(len(self), -1)
            if places is not None:
                places[rows] = np.arange(len(places[rows]))
            self._known[key] = compute(rows), places
            return self._known[key][0]
        known, places = self._known[key]
        if places is None:
            return known if rows is ALL else known.take(rows)
        if (missing := np.arange(len(self))[rows][places[rows] < 0]).size:
            known = type(known).stack([known, compute(missing)])
            places[missing] = places.max() + 1 + np.arange(len(missing))
            self._known[key] = known, places
        return known.take(places[rows])


class OutOfFold(OnDemand):
    """Evidence on the training rows themselves, each row's from models that never saw it or its group."""

    def __init__(self, models: Models, sample: Sample) -> None:
        super().__init__(models, sample)
        self._folds = cache(self._split)

    def _split(self, count: int) -> tuple[list[OnDemand], Ints]:
        """The readings of each inner fold, and each row's place in them all."""
        sample, setting = self.sample, self.models.setting
        folds = list(inner_folds(sample.truth, sample.groups, count, setting.seed))
        readings = [OnDemand(self.models.part(sample.take(fit)), sample.take(held)) for fit, held in folds]
        return readings, np.argsort(np.concatenate([held for _, held in folds]))

    def _masses(self, name: str, rows: Rows) -> Masses:
        if not self.models.setting.plan.views(name):
            return super()._masses(name, rows)
        folds, places = self._folds(EVIDENCE_FOLDS)
        parts = [fold.masses(name, ALL) for fold in folds]
        return type(parts[0]).stack(parts).take(places[rows])

    def _distances(self, spec: Reject, rows: Rows) -> Distances:
        folds, places = self._folds(NOVELTY_FOLDS)
        parts = []
        for fold in folds:
            parts.append(Distances(*fold.novelty(spec, ALL)))
            fold.models.states.clear()  # Each holds a copy of the training rows.
        return Distances.stack(parts).take(places[rows])
