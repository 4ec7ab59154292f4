"""Rows as one sheet of an Excel workbook, in which text is never a formula, a number or a link."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any, BinaryIO

import polars as pl
from xlsxwriter import Workbook

from demur_dsl.errors import TooLargeError

MAX_ROWS = (1 << 20) - 1
MAX_CELL = 32_767


def write_workbook(batches: Iterable[pl.DataFrame], file: BinaryIO, title: str) -> None:
    frame, packed = _gathered(batches), BytesIO()
    with Workbook(packed, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet(title)
        sheet.add_write_handler(str, _write_text)
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True}))
        for number, row in enumerate(frame.iter_rows(), 1):
            sheet.write_row(number, 0, row)
    file.write(packed.getbuffer())


def _gathered(batches: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Writing is the slow part, so what a sheet cannot hold is refused before it starts."""
    kept, rows, way_out = [], 0, "write to a .csv or .parquet file"
    for batch in batches:
        if (rows := rows + batch.height) > MAX_ROWS:
            raise TooLargeError(f"a sheet of Excel holds {MAX_ROWS:,} rows, and there are more; {way_out}")
        for column in batch.select(pl.col(pl.String).str.len_chars() > MAX_CELL):
            if column.any():
                raise TooLargeError(f"a text in `{column.name}` is over Excel's {MAX_CELL:,} characters; {way_out}")
        kept.append(batch)
    return pl.concat(kept)


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> Any:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take it for its own markup, and leave it unescaped.
        return sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    return sheet.write_string(row, column, text, *style)
