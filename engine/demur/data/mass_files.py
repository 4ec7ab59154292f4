"""Tables whose headers are elements, as `demur decide` takes them. Several files are sources on the same rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from demur.belief.given import classes_named
from demur.belief.masses import Masses
from demur.data.dataset import ids_of
from demur.data.labelled import LABEL_COLUMNS
from demur.data.tables import Saved, Table, read_batches
from demur.data.tables.delimited import read_delimited
from demur.data.tables.numbers import text_columns
from demur.notes import tell
from demur_dsl.errors import InputError, listing

_BATCH_ROWS = 1 << 17


@dataclass(frozen=True)
class Layout:
    """How to read the files."""

    pattern: str = "*"
    classes: tuple[str, ...] = ()
    overlap: str = "any"
    label: str | None = None
    saved: Saved | None = None

    def label_of(self, table: Table) -> str | None:
        if self.label:
            return table.locate(self.label)
        return next(
            (column for name in LABEL_COLUMNS if (column := table.find(name)) and column not in self.classes), None
        )

    def remarks(self, table: Table) -> list[str]:
        """The columns of text, such as the names of files, that would otherwise be taken for masses."""
        others = {self.label_of(table), *table.index_columns(), *self.classes}
        return [column for column in text_columns(table) if column not in others] if self.pattern == "*" else []

    def columns(self, table: Table) -> dict[str, str]:
        """Each column of masses, with its element."""
        others = {self.label_of(table), *table.index_columns(), *self.remarks(table)} - {*self.classes}
        if not table.headed:
            if len(bare := [column for column in table.columns if column not in others]) == len(self.classes):
                return dict(zip(bare, self.classes, strict=True))
            way_out = "or else `--classes` must name a class for each column"
            raise InputError(f"{table.name}:1: the first line must name the elements, as in `A,B,A|B,Θ`, {way_out}")
        if columns := {column: name for column, name in table.match(self.pattern).items() if column not in others}:
            return columns
        raise InputError(f"{table.name}: no column of masses matches `{self.pattern}`")


@dataclass(frozen=True)
class Batch:
    sources: list[Masses]
    carried: list[pl.Series]
    """The ids, remarks and labels of the rows."""
    table: Table
    """The first file's rows."""

    def slice(self, start: int, stop: int) -> "Batch":
        sources = [masses.take(slice(start, stop)) for masses in self.sources]
        return Batch(sources, [column[start:stop] for column in self.carried], self.table.slice(start, stop))


def read_sources(paths: Sequence[Path | str], layout: Layout) -> Iterator[Batch]:
    """The files side by side, a batch of rows at a time."""
    if [str(path) for path in paths].count("-") > 1:
        raise InputError("standard input can be only one of the sources")
    text, share = partial(read_delimited, numeric=layout.columns), 1 / len(paths)
    streams = [read_batches(path, text, layout.saved, share) for path in paths]
    firsts = [next(stream) for stream in streams]
    columns = [layout.columns(table) for table in firsts]
    try:
        classes = layout.classes or classes_named(chain.from_iterable(each.values() for each in columns))
    except InputError as error:
        raise InputError(f"{', '.join(table.name for table in firsts)}: in the header, {error}") from None
    if len(classes) < 2:
        raise InputError(f"{firsts[0].name}:1: the header names fewer than two classes; list them with `--classes A,B`")
    remarks = [layout.remarks(table) for table in firsts]
    for table, found in zip(firsts, remarks, strict=True):
        if found:
            tell(f"{table.name}: {listing(found, 'and')} taken as text about the rows, and not as masses")
    for tables in _side_by_side(firsts, streams):
        _require_same_ids(tables)
        sources = [_masses(table, found, classes, layout.overlap) for table, found in zip(tables, columns, strict=True)]
        label = layout.label_of(tables[0])
        texts = map(tables[0].text, [*remarks[0], *([label] if label else [])])
        yield Batch(sources, [*ids_of(tables[0], {*columns[0], label or ""}), *texts], tables[0])


def _masses(table: Table, columns: dict[str, str], classes: tuple[str, ...], overlap: str) -> Masses:
    values, faults = table.numbers(list(columns))
    try:
        return Masses(values, list(columns.values()), classes, overlap).with_faults(faults)
    except InputError as error:
        raise InputError(f"{table.name}: in the header, {error}") from None


def _side_by_side(tables: list[Table], streams: list[Iterator[Table]]) -> Iterator[list[Table]]:
    # The files' own batches end on different rows, and would cut each other into ever smaller ones.
    least = min(map(len, tables)) // 2 if len(tables) > 1 else 0
    while True:
        count = min(_BATCH_ROWS, *map(len, tables))
        yield [table.slice(0, count) for table in tables]
        rests = [table.slice(count, len(table)) for table in tables]
        tables = [_refilled(rest, stream, least) for rest, stream in zip(rests, streams, strict=True)]
        if not any(map(len, tables)):
            return
        if not all(map(len, tables)):
            short, long = min(tables, key=len), max(tables, key=len)
            raise InputError(
                f"{long.place(0)}: {short.name} has only {short.first_row:,} rows; sources must have the same rows"
            )


def _refilled(rest: Table, stream: Iterator[Table], least: int) -> Table:
    if len(rest) > least or (later := next(filter(len, stream), None)) is None:
        return rest
    return rest.followed_by(later) if len(rest) else later


def _require_same_ids(tables: list[Table]) -> None:
    first = tables[0]
    for table in tables[1:]:
        for column in (
            column for column in first.index_columns() if table.find(column) and not column.startswith("Unnamed")
        ):
            mine, theirs = table.text(column), first.text(column)
            if (differing := np.flatnonzero(mine.ne_missing(theirs))).size:
                row = int(differing[0])
                raise InputError(
                    f"{table.place(row)}: `{column}` is `{mine[row]}`, and `{theirs[row]}` at {first.place(row)}; "
                    "sources must list the same rows in the same order"
                )
