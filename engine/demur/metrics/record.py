"""The decisions of a family of policies, without the evidence and the models behind them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from demur.arrays import ALL, Floats, Ints
from demur.policy.decisions import Decisions, Note
from demur.policy.steps.reject import Threshold

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Sweep:
    """As in a `Family`."""

    judge: Threshold
    cuts: Floats
    doubt: Floats
    stops: Ints


@dataclass(frozen=True)
class Record:
    lifted: Decisions
    sweep: Sweep | None = None

    def detached(self) -> Record:
        """With the reasons written out, as the means to write them later hold on to the evidence."""
        note = Note(ALL, None, self.lifted.to_frame()["reason"].gather, self.lifted.score)
        return replace(self, lifted=replace(self.lifted, notes=[note]))

    def to_frame(self) -> pl.DataFrame:
        """The decisions of every policy, one after the other."""
        import polars as pl

        frame, sweep = self.lifted.to_frame(), self.sweep
        if sweep is None:
            return frame
        policies, rows = np.divmod(np.arange(len(sweep.cuts) * len(frame)), len(frame))
        stopped = policies < sweep.stops[rows]
        columns = {"outcome": pl.lit("rejected"), "decision": None, "score": None}
        reasons = sweep.judge.explain(sweep.doubt[rows[stopped]], sweep.cuts[policies[stopped]])
        frame = frame[rows].with_columns(
            pl.when(pl.Series(stopped)).then(value).otherwise(name).alias(name) for name, value in columns.items()
        )
        return frame.with_columns(frame["reason"].scatter(np.flatnonzero(stopped), reasons)) if stopped.any() else frame
