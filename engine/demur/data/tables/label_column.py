"""Which column holds the labels, where no name says so."""

import polars as pl

from demur.data.tables.numbers import MISSING
from demur.data.tables.table import Table
from demur.notes import tell


def usual_label(table: Table) -> str | None:
    """That of the format's convention. With no header: the only column of text, or else a last one of few values."""
    if table.usual_label or table.headed:
        return table.usual_label
    cells = (table.opening or table).cells.select(pl.col(pl.String).str.strip_chars().str.to_lowercase())
    wordy = cells.select((pl.all().str.contains(r"^[-+−]?[.,]?\d") | pl.all().is_in(MISSING)).mean() < 0.5)
    texts = [column.name for column in wordy if column[0]]
    column = texts[0] if len(texts) == 1 else table.columns[-1]
    if 4 * table.cells[column].n_unique() > len(table):
        return None
    tell(f"{table.name}: there is no header, and column {column} is taken for the labels; name another with `label=`")
    return column
