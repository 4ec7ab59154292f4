"""Parquet."""

from collections.abc import Iterator
from typing import BinaryIO

import polars as pl

from demur.data.tables.memory import as_table
from demur.data.tables.table import Table
from demur_dsl.errors import InputError

_BATCH_VALUES = 1 << 22


def read_parquet(name: str, file: BinaryIO, share: float | None) -> Iterator[Table]:
    try:
        scan = pl.scan_parquet(file)
        rows = scan.select(pl.len()).collect().item() or 1
        size = max(int(_BATCH_VALUES * share) // max(len(scan.collect_schema()), 1), 1000) if share else rows
        # A slice decodes only the row groups that it touches.
        for start in range(0, rows, size):
            yield as_table(scan.slice(start, size).collect(), name)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise InputError(f"{name}: cannot be read as Parquet: {str(error).splitlines()[0]}") from None
