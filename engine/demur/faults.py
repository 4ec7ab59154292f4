"""Why some rows of a batch cannot be evaluated. `None` in place of `Faults` means that all of them can."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from demur.arrays import Bools, Ints, Rows

TOTAL_CONFLICT = "total conflict: no mass survives"
"""The one fault whose rows are rejected; the others make a row invalid."""


@dataclass(frozen=True)
class Faults:
    codes: Ints
    """For each row: 0 if it is sound, else the place of its reason, counted from 1."""
    reasons: tuple[str, ...]

    @staticmethod
    def where(faulty: Bools, reason: str) -> Faults | None:
        return Faults(faulty.astype(np.int32), (reason,)) if faulty.any() else None

    @staticmethod
    def first(*several: Faults | None) -> Faults | None:
        """For each row, the first fault that it has."""
        merged = None
        for faults in filter(None, several):
            if merged is not None:
                later = np.where(faults.codes > 0, faults.codes + len(merged.reasons), 0)
                faults = Faults(np.where(merged.codes > 0, merged.codes, later), merged.reasons + faults.reasons)
            merged = faults
        return merged

    @staticmethod
    def stack(parts: Sequence[Faults | None], sizes: Sequence[int]) -> Faults | None:
        """The faults of several batches, one after the other."""
        ends = np.cumsum(sizes)
        padded = (
            Faults(np.pad(part.codes, (end - size, ends[-1] - end)), part.reasons)
            for part, size, end in zip(parts, sizes, ends, strict=True)
            if part
        )
        return Faults.first(*padded)

    def take(self, rows: Rows) -> Faults | None:
        codes = self.codes[rows]
        return Faults(codes, self.reasons) if codes.any() else None

    @property
    def conflicting(self) -> Bools:
        return np.array([False, *(reason == TOTAL_CONFLICT for reason in self.reasons)])[self.codes]

    @property
    def invalid(self) -> Bools:
        return (self.codes > 0) & ~self.conflicting
