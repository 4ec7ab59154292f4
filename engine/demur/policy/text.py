"""Writes reasons a column at a time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from demur.arrays import Bools, Floats, Ints
from demur.policy.judge import Reason

if TYPE_CHECKING:
    import polars as pl


def phrase(*parts: str | Floats | pl.Series, digits: int = 6) -> pl.Series:
    """Joins fixed text, columns of text, and numbers."""
    import polars as pl

    def column(part: str | Floats | pl.Series) -> pl.Expr:
        return pl.lit(pl.Series(part).round_sig_figs(digits) if isinstance(part, np.ndarray) else part)

    return pl.select(pl.concat_str([column(part) for part in parts])).to_series()


def lookup(texts: Sequence[str | None], codes: Ints) -> pl.Series:
    import polars as pl

    return pl.Series(texts, dtype=pl.String).gather(codes)


def noting_ties(reason: str, tied: Bools) -> Reason:
    return lambda rows: lookup(
        [reason, f"{reason} (a tie, broken by the order of the classes)"], tied[rows].view(np.uint8)
    )
