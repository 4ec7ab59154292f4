"""Decisions as files, written a batch at a time."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import polars as pl

from demur.files import write_csv

_DECIMALS = 9
"""Beyond these, a score shows the rounding of whichever rows were worked on together."""


def write_batches(batches: Iterable[pl.DataFrame], file: BinaryIO, suffix: str = ".csv") -> None:
    """In the format that the suffix names, or else as CSV."""
    rounded = (batch.with_columns(batch["score"].round(_DECIMALS)) for batch in batches)
    match suffix.lower():
        case ".parquet" | ".pq":
            _write_parquet(rounded, file)
        case ".xlsx":
            from demur.report.formats.workbook import write_workbook

            write_workbook(rounded, file, "decisions")
        case other:
            for number, batch in enumerate(rounded):
                write_csv(batch, file, number == 0, separator="\t" if other == ".tsv" else ",", own=["outcome"])


def _write_parquet(batches: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    """polars appends to no Parquet file, but it joins several in bounded memory."""
    with TemporaryDirectory() as folder:
        parts = []
        for number, batch in enumerate(batches):
            parts.append(Path(folder, f"{number}.parquet"))
            batch.write_parquet(parts[-1], compression="lz4", statistics=False)
        pl.scan_parquet(parts, glob=False).sink_parquet(file)
