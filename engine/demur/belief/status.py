"""What is known of each row beside its masses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from demur.arrays import Floats, Rows
from demur.faults import TOTAL_CONFLICT, Faults


@dataclass(frozen=True)
class Status:
    faults: Faults | None = None
    log_kept: Floats | None = None
    """log(1 − m(∅)), where there is mass on ∅. In logs, as 45 pairwise sources can leave 1e-37."""
    log_agreement: Callable[[], Floats] | None = None
    """log(1 − conflict) of the last fusion. Most policies never ask, so it is worked out on demand."""

    def agreement(self, rows: int) -> Floats:
        if self.log_agreement:
            return np.minimum(self.log_agreement(), 0)
        return np.zeros(rows) if self.log_kept is None else self.log_kept

    @property
    def undecidable(self) -> Faults | None:
        """The faults, and the rows that have all their mass on ∅."""
        if self.log_kept is None:
            return self.faults
        return Faults.first(self.faults, Faults.where(np.isneginf(self.log_kept), TOTAL_CONFLICT))

    def take(self, rows: Rows) -> Status:
        whole = self.log_agreement
        return Status(
            self.faults.take(rows) if self.faults else None,
            None if self.log_kept is None else self.log_kept[rows],
            (lambda: whole()[rows]) if whole else None,
        )

    @staticmethod
    def stack(parts: Sequence[Status], sizes: Sequence[int]) -> Status:
        sized = list(zip(parts, sizes, strict=True))
        kept = None
        if any(part.log_kept is not None for part in parts):
            kept = np.concatenate([np.zeros(size) if part.log_kept is None else part.log_kept for part, size in sized])
        faults = Faults.stack([part.faults for part in parts], sizes)
        return Status(faults, kept, lambda: np.concatenate([part.agreement(size) for part, size in sized]))
