"""Writes reasons a column at a time."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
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
        return pl.lit(_figures(part, digits) if isinstance(part, np.ndarray) else part)

    return pl.select(pl.format("{}" * len(parts), *map(column, parts))).to_series()


def _figures(values: Floats, digits: int) -> pl.Series:
    """To so many significant digits. Many short shares are quicker looked up than written."""
    import polars as pl

    if digits != 4 or len(values) < 4096 or values.dtype != np.float64:
        return pl.Series(values).round_sig_figs(digits).cast(pl.String)
    others = np.flatnonzero(~((values >= 0.01) & (values <= 1)))
    is_small = values < 0.1
    scaled = values * np.where(is_small, 1e5, 1e4)
    scaled[others] = 0
    codes = (scaled + 0.5).astype(np.uint32) + is_small * np.uint32(10_001)
    codes[others] = np.arange(len(_shares()), len(_shares()) + len(others))
    return pl.concat([_shares(), pl.Series(values[others]).round_sig_figs(4).cast(pl.String)]).rechunk()[codes]


@cache
def _shares() -> pl.Series:
    import polars as pl

    return pl.Series(np.concatenate([np.arange(10_001) / 1e4, np.arange(10_001) / 1e5])).cast(pl.String)


def lookup(texts: Sequence[str | None], codes: Ints) -> pl.Series:
    import polars as pl

    return pl.Series(texts, dtype=pl.String)[codes]  # `gather` would plan a query.


def noting_ties(reason: str, tied: Bools) -> Reason:
    if not tied.any():
        return reason
    texts = [reason, f"{reason} (a tie, broken by the order of the classes)"]
    return lambda rows: lookup(texts, tied[rows].view(np.uint8))
