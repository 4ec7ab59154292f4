"""Decisions as CSV."""

from collections.abc import Iterable
from typing import BinaryIO

import polars as pl

from demur.files import write_csv

_DECIMALS = 9
"""Beyond these, a score shows the rounding of whichever rows were worked on together."""


def write_batches(batches: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    for number, batch in enumerate(batches):
        write_csv(batch.with_columns(pl.col("score").round(_DECIMALS)), file, header=number == 0)
