"""What a kind of features must do."""

from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from demur.arrays import Floats, Ints
from demur.data.dataset import Sample
from demur.data.tables.numbers import tell_of_words
from demur.faults import Faults
from demur.setting import Setting, State
from demur_dsl.operators.data import Extractor

Spec = TypeVar("Spec", bound=Extractor)


class View(NamedTuple):
    values: Floats
    """Rows × features; finite even on a faulty row."""
    faults: Faults | None = None

    @property
    def sound(self) -> Ints:
        return np.flatnonzero(self.faults.codes == 0) if self.faults else np.arange(len(self.values))


class Viewer(ABC, Generic[Spec]):
    def __init__(self, spec: Spec, setting: Setting) -> None:
        self.spec, self.setting = spec, setting

    @property
    def width(self) -> int | None:
        """The number of features, unless only the data knows it."""
        return None

    @abstractmethod
    def fit(self, training: Sample) -> State: ...

    @abstractmethod
    def extract(self, state: State, sample: Sample) -> View: ...


def read_columns(sample: Sample, columns: list[str]) -> View:
    """The table's columns are read once, for every fold."""
    dataset = sample.dataset

    def read() -> tuple[Floats, Faults | None]:
        values, faults = dataset.table.numbers(columns)
        if dataset.truth is not None:
            tell_of_words(dataset.table, faults)
        return values, faults

    values, faults = dataset.remember(("numbers", *columns), read)
    return View(values[sample.rows], faults.take(sample.rows) if faults else None)
