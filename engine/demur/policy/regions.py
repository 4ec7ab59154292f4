"""The region that the last three-way step left each row in."""

from functools import cached_property

import numpy as np

from demur.arrays import Bools, Ints, Rows
from demur.policy.decisions import DEFERRED
from demur.policy.judge import Verdict


class Regions:
    def __init__(self, rows: int) -> None:
        self._rows, self.marked = rows, False
        self._allowed: Bools | None = None

    @cached_property
    def last_resort(self) -> Ints:
        """The fate of a row that ends with no answer."""
        return np.full(self._rows, DEFERRED, np.int32)

    @cached_property
    def _masks(self) -> dict[str, Bools]:
        return {name: np.zeros(self._rows, bool) for name in ("boundary", "negative")}

    def mark(self, rows: Rows, verdict: Verdict, negative_fate: int) -> None:
        self.marked = True
        self._masks["boundary"][rows] = False if verdict.boundary is None else verdict.boundary
        self._masks["negative"][rows] = False if verdict.negative is None else verdict.negative
        self.last_resort[rows] = np.where(self._masks["negative"][rows], negative_fate, DEFERRED)
        if verdict.allowed is not None:
            if self._allowed is None:
                self._allowed = np.ones((len(verdict.allowed), self._rows), bool)
            self._allowed[:, rows] = verdict.allowed

    def holds(self, region: str, rows: Rows) -> Bools:
        return self._masks[region][rows]

    def allowed(self, rows: Rows) -> Bools | None:
        return None if self._allowed is None else self._allowed[:, rows]
