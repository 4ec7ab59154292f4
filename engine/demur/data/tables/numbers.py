"""Cells as numbers, however a spreadsheet spelled them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from demur.arrays import Bools, Floats
from demur.data.tables.labels import as_text
from demur.faults import Faults
from demur.notes import tell
from demur_dsl.errors import InputError

if TYPE_CHECKING:
    from demur.data.tables.table import Table

MISSING = ("", "?", "-", "--", "–", "—", ".", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "missing")
_CAUSES = ("is missing", "is infinite", "is not a number", "has a comma that may mark decimals or thousands")
_SPELLINGS = {
    "−": "-",
    "true": "1",
    "false": "0",
    **dict(zip("０１２３４５６７８９．，－＋％", "0123456789.,-+%", strict=True)),
}
_THOUSANDS = r"^[-+]?[1-9]\d{0,2}"


def decimal_mark(cells: pl.Series, separator: str, name: str) -> str | None:
    """The mark that a file's first cells show, which settles whether `1,234` is near one or near a thousand."""
    if separator == "," and not cells.str.contains(",", literal=True).any():
        return None
    telling = cells.filter(~cells.str.contains(_THOUSANDS + r"[.,]\d{3}\s*%?$"))
    point = telling.str.contains(r"^[-+−]?[\d,]*\.\d+(?:[eE][-+]?\d+|\s*%)?$").any()
    comma = telling.str.contains(r"^[-+−]?[\d.]*,\d+(?:[eE][-+]?\d+|\s*%)?$").any()
    if point != comma:
        return "." if point else ","
    if separator != ";" or point:
        return None
    if len(doubtful := cells.filter(cells.str.contains(_THOUSANDS + r"\.\d{3}$"))):
        raise InputError(
            f"{name}: between semicolons, the point in `{doubtful[0]}` may mark decimals or thousands; "
            "save the table with commas between cells, and nothing between thousands"
        )
    return "," if cells.str.contains(_THOUSANDS + r",\d{3}$").any() else None


def read_numbers(table: Table, columns: Sequence[str]) -> tuple[Floats, Faults | None]:
    if not columns:
        return np.empty((len(table), 0)), None
    cells = table.cells[list(dict.fromkeys(columns))]
    values = _matrix(cells if set(cells.dtypes) == {pl.Float64} else _cast(cells, table))
    codes = np.zeros(len(table), dtype=np.int32)
    reasons: list[str] = []
    for index in np.flatnonzero(~np.isfinite(values).all(axis=0)):
        column = cells.to_series(int(index))
        rows = np.flatnonzero(~np.isfinite(values[:, index]))
        read, causes = _read(column.alias("").gather(rows), table.decimal_mark)
        if causes[2].any() or causes[3].any():
            _refuse_text(table.opening or table, column.name)
        values[rows, index] = np.nan_to_num(read, posinf=0, neginf=0)
        for cause, faulty in zip(_CAUSES, causes, strict=True):
            if len(fresh := rows[faulty & (codes[rows] == 0)]):
                reasons.append(f"column `{column.name}` {cause}")
                codes[fresh] = len(reasons)
    if cells.width < len(columns):
        values = values[:, [cells.get_column_index(name) for name in columns]]
    return values, Faults(codes, tuple(reasons)) if reasons else None


def tell_of_words(table: Table, faults: Faults | None) -> None:
    """Words among numbers are seldom meant as missing values, so a study names the first."""
    codes = [code for code, reason in enumerate(faults.reasons, 1) if reason.endswith(_CAUSES[2])] if faults else []
    if faults and (rows := np.flatnonzero(np.isin(faults.codes, codes))).size:
        more = f", and so do {len(rows) - 1:,} more" if len(rows) > 1 else ""
        tell(f"{table.place(rows[0])}: {faults.reasons[faults.codes[rows[0]] - 1]}; this row counts as invalid{more}")


def _matrix(cells: pl.DataFrame) -> Floats:
    """polars hands a whole frame to its threads, which takes longer than to copy a few columns."""
    if cells.width > 32:
        return cells.to_numpy(writable=True)
    chunks = [chunk.to_numpy() for column in cells.get_columns() for chunk in column.get_chunks()]
    return np.concatenate(chunks).reshape(cells.width, cells.height).T


def _cast(cells: pl.DataFrame, table: Table) -> pl.DataFrame:
    """Null for each cell that is no plain number."""
    text = (~(pl.selectors.numeric() | pl.selectors.boolean())).cast(pl.String)
    if table.decimal_mark == ",":
        # A point may then group thousands, and is left to the careful reading.
        text = pl.when(~text.str.contains(".", literal=True)).then(text.str.replace(",", ".", literal=True))
    return cells.with_columns(text).cast(pl.Float64, strict=False)


def _read(cells: pl.Series, mark: str | None) -> tuple[Floats, tuple[Bools, ...]]:
    """The values, and which cells have each of `_CAUSES`."""
    text = as_text(cells).fill_null("").str.to_lowercase()
    values = text.cast(pl.Float64, strict=False).to_numpy(writable=True)
    missing = text.is_in(MISSING).to_numpy()
    ambiguous = np.zeros_like(missing)
    if len(rows := np.flatnonzero((np.isnan(values) | (mark == ",")) & ~missing)):
        # Accounts write a negative number as `(1.5)` or `1.5-`.
        signed = (
            text.gather(rows).str.replace_many(_SPELLINGS).str.replace(r"^(?:\(([\d.,].*)\)|([\d.,].*)-)$", "-$1$2")
        )
        spelled = signed.str.replace(r"\s*%$", "e-2")
        if mark is None:
            ambiguous[rows] = spelled.str.contains(_THOUSANDS + r",\d{3}(?:e-2)?$").to_numpy()
        values[rows] = _ungrouped(spelled, mark).cast(pl.Float64, strict=False).to_numpy()
        values[ambiguous] = np.nan
    return values, (missing, np.isinf(values), np.isnan(values) & ~missing & ~ambiguous, ambiguous)


def _ungrouped(text: pl.Series, mark: str | None) -> pl.Series:
    """Without the marks between thousands, and with a point for decimals."""
    for sign, point, known in [(",", r"\.", mark == "."), (r"\.", ",", mark == ","), (r"[\s'’]", "[.,]", True)]:
        group = rf"(?:{sign}\d{{3}})"
        grouped = rf"{_THOUSANDS}(?:{group}+{point}\d*|{group}{{{1 if known else 2},}})(?:e-2)?$"
        if (is_grouped := text.str.contains(grouped)).any():
            text = text.str.replace_all(sign, "").zip_with(is_grouped, text)
    return text.str.replace(",", ".", literal=True)


def text_columns(table: Table) -> list[str]:
    """Those that hold words in the file's first rows, and not one number."""
    cells = (table.opening or table).cells.select(~pl.selectors.numeric() & ~pl.selectors.boolean())
    numbers = cells.cast(pl.String).cast(pl.Float64, strict=False)
    found = {column.name: _read(cells[column.name], table.decimal_mark)[1] for column in numbers if not column.count()}
    return [name for name, (missing, _, words, _) in found.items() if words.any() and (missing | words).all()]


def _refuse_text(table: Table, column: str) -> None:
    _, (missing, _, unreadable, ambiguous) = _read(table.cells[column], table.decimal_mark)
    if ambiguous.any():
        row, cause = int(ambiguous.argmax()), "whose comma may mark decimals or thousands; write it without the comma"
    elif 2 * unreadable.sum() > (~missing).sum():
        way_out = "code it as numbers, or name the other columns, as `features columns` does"
        row, cause = int(unreadable.argmax()), f"and is mostly text; {way_out}"
    else:
        return
    place = table.place(row) if table.lines is not None else f"{table.name}, {table.place(row)}"
    raise InputError(f"{place}: column `{column}` holds `{table.text(column)[row][:60]}`, {cause}")
