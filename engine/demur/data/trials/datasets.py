"""Datasets that know the people behind their rows."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from demur.arrays import Ints
from demur.data.dataset import Dataset, Sample, ids_of
from demur_dsl.operators.verification import CLASSES, SCORE

if TYPE_CHECKING:
    import polars as pl

GENUINE, IMPOSTOR = range(2)
"""The truth of a trial."""
CLAIMED = "claimed"
"""The column in which a new sample says whose it is."""


@dataclass(eq=False, kw_only=True)
class TrialSet(Dataset):
    """Rows that each claim an identity."""

    claimed: Ints
    true: Ints
    """Like `claimed`, a place among the `people`. Where nobody is named, each trial is a person of its own."""
    people: int
    identities: tuple[str, ...] = ()
    """The columns that tell who and what was compared."""
    score: str = SCORE
    distances: tuple[str, ...] = ()
    probes: Sample | None = None
    """Where the study made the trials: the sample that each one shows, and those that the clients enrolled with."""
    enrolment: Sample | None = None

    @property
    def roles(self) -> set[str]:
        return super().roles | set(self.identities)

    @cached_property
    def about(self) -> pl.DataFrame:
        import polars as pl

        table, reserved = self.table, {"row", "truth", "policy", "repeat", "fold", "outcome", "decision", "reason"}
        named = [table.text(each).alias(f"input_{each}" if each in reserved else each) for each in self.identities]
        truth = pl.Series("truth", [*CLASSES, None]).gather(np.where((codes := self.everything().truth) < 0, 2, codes))
        return pl.DataFrame([pl.Series("row", np.arange(len(self))), *ids_of(table, self.roles), *named, truth])


@dataclass(eq=False, kw_only=True)
class Population(Dataset):
    """Samples whose truth is their subject's place among the `names`."""

    names: tuple[str, ...]
    sessions: Ints
    shots: Ints
    occasions: tuple[str, ...] = ()
    """The columns of the sessions and shots."""
    cast: Ints | None = None
    """Each subject's role, if a file gives them; −1 for one that has none."""

    @property
    def roles(self) -> set[str]:
        return super().roles | set(self.occasions)


def learned_from(training: Sample) -> Sample:
    """The rows that features are fitted on: of trials that a study made, those of the enrolment alone."""
    enrolment = training.dataset.enrolment if isinstance(training.dataset, TrialSet) else None
    return training if enrolment is None else enrolment
