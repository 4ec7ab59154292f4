"""The score of each trial, which travels beside its masses so that a threshold can read it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from demur.arrays import Floats, Ints, Rows
from demur.belief.gauges import class_values
from demur.belief.masses import Masses
from demur.data.trials.datasets import GENUINE, IMPOSTOR
from demur.verification.curve import Curve
from demur_dsl.operators.verification import CLASSES


class Similarity(NamedTuple):
    values: Floats
    """Higher on genuine trials, and NaN where the capture failed."""
    sign: int = 1
    """−1 if they are distances, negated."""

    def curve(self, truth: Ints) -> Curve:
        return Curve.of(self.values[truth == GENUINE], self.values[truth == IMPOSTOR])


class Scored(Masses):
    similarity: Similarity

    @classmethod
    def beside(cls, masses: Masses, similarity: Similarity) -> Self:
        scored = cls.of(masses.frame, masses.overlap, masses.elements, masses.weights, masses.status)
        scored.similarity = similarity
        return scored

    def take(self, rows: Rows) -> Masses:
        return self.beside(super().take(rows), self.similarity._replace(values=self.similarity.values[rows]))

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Masses:
        values = np.concatenate([part.similarity.values for part in parts])
        return cls.beside(Masses.stack(parts), parts[0].similarity._replace(values=values))


def similarity(masses: Masses) -> Similarity:
    """The score behind some masses, or else their betP of `genuine`."""
    if isinstance(masses, Scored):
        return masses.similarity
    shares, faults = class_values(masses, "betP")[masses.classes.index(CLASSES[GENUINE])], masses.status.undecidable
    return Similarity(np.where(faults.codes > 0, np.nan, shares) if faults else shares)
