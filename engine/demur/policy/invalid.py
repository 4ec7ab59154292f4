"""One note for all the invalid rows of a stream."""

from collections.abc import Callable

import numpy as np
import polars as pl

from demur.notes import tell
from demur.policy.decisions import INVALID, Decisions


class InvalidRows:
    def __init__(self) -> None:
        self._count, self._first = 0, ""

    def add(self, decisions: Decisions, frame: pl.DataFrame, place: Callable[[int], str]) -> None:
        if (rows := np.flatnonzero(decisions.fates == INVALID)).size:
            self._count += len(rows)
            self._first = self._first or f"{place(rows[0])}: {frame['reason'][int(rows[0])]}"

    def extend(self, later: "InvalidRows") -> None:
        self._count, self._first = self._count + later._count, self._first or later._first

    def tell(self) -> None:
        if self._count:
            more = f", and so are {self._count - 1:,} more" if self._count > 1 else ""
            tell(f"{self._first}; this row is invalid{more}")
