"""A sheet of a workbook. People lay it out as they do a CSV file, so its cells are read as one."""

import re
import zlib
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO
from zipfile import BadZipFile, ZipFile

import polars as pl

from demur.data.tables.delimited import read_delimited
from demur.data.tables.table import Table
from demur.notes import tell
from demur_dsl.errors import InputError, TooLargeError, listing, suggest

if TYPE_CHECKING:
    from fastexcel import ExcelReader

MAX_CELLS = 50_000_000
_FAR_CORNER = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3}\d{1,9})"')


def read_workbook(name: str, file: BinaryIO, sheet: str | None) -> Table:
    import fastexcel

    try:
        _require_room(name, file)
        book = fastexcel.read_excel(file.read())
        cells = _cells(book, _first_filled(name, book) if sheet is None else _named(name, book.sheet_names, sheet))
    except fastexcel.FastExcelError as error:
        raise InputError(f"{name}: cannot be read as a workbook: {str(error).splitlines()[0]}") from None
    if cells.is_empty():
        raise InputError(f"{name}: the sheet is empty")
    (table,) = read_delimited(name, iter([cells.write_csv(include_header=False).encode()]), separator=",")
    # Whatever cells of text look like, the point in a cell that holds a number marks decimals.
    return replace(table, decimal_mark=None)


def _require_room(name: str, file: BinaryIO) -> None:
    """fastexcel lays out every cell up to the farthest, and ends the process if they do not fit."""
    from xlsxwriter.utility import xl_cell_to_rowcol

    with suppress(BadZipFile, zlib.error), ZipFile(file) as archive:
        for member in (each for each in archive.namelist() if each.startswith("xl/worksheets/")):
            with archive.open(member) as sheet:
                corner = _FAR_CORNER.search(sheet.read(1 << 12))
            row, column = xl_cell_to_rowcol(cell := corner[1].decode() if corner else "A1")
            if (row + 1) * (column + 1) > MAX_CELLS:
                raise TooLargeError(
                    f"{name}: a sheet reaches to cell {cell}, and the limit is {MAX_CELLS:,} cells; "
                    "delete the rows and columns past the table, or save it as CSV"
                )
    file.seek(0)


def _named(name: str, sheets: list[str], wanted: str) -> str:
    if alike := [sheet for sheet in sheets if sheet.strip().casefold() == wanted.strip().casefold()]:
        return alike[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(sheets):
        return sheets[int(wanted) - 1]
    raise InputError(f"{name}: there is no sheet `{wanted}`; {suggest(wanted, sheets)}")


def _first_filled(name: str, book: "ExcelReader") -> str:
    if len(book.sheet_names) == 1:
        return book.sheet_names[0]
    sheets = (book.load_sheet(sheet, header_row=None, n_rows=1) for sheet in book.sheet_names)
    first, *others = [each.name for each in sheets if each.height and each.visible == "visible"] or book.sheet_names[:1]
    if others:
        tell(f"{name}: the sheet `{first}` is read; name {listing(others)} with `sheet=` or `--sheet`")
    return first


def _cells(book: "ExcelReader", sheet: str) -> pl.DataFrame:
    """As text, a row of the sheet to a line."""
    text = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string").to_polars()
    numbers = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="float").to_polars()
    # As text, fastexcel rounds a number to nine decimals.
    return text.select(
        pl.when(pl.col(exact.name).cast(pl.Float64, strict=False) != exact)
        .then(exact.cast(pl.String))
        .otherwise(pl.col(exact.name).str.replace_all(r"[\r\n]+", " "))
        for exact in numbers
    )
