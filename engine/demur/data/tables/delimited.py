"""Text in columns. The separator, header and decimal mark come from the first lines alone, so every batch agrees."""

import re
from collections.abc import Callable, Collection, Iterator
from io import BytesIO
from itertools import chain, islice

import polars as pl

from demur.data.tables.cells import Dialect, read_rows, split, unclosed_quote
from demur.data.tables.header import Row, count_titles, has_row_names, is_header
from demur.data.tables.libsvm import is_libsvm, read_libsvm
from demur.data.tables.numbers import decimal_mark
from demur.data.tables.separators import best_cut, cut
from demur.data.tables.spaced import tabbed
from demur.data.tables.table import Table, require_distinct, require_width
from demur_dsl.errors import InputError

_STATED_SEPARATOR = re.compile(rb'"?sep=([,;\t])"?[,;\t]*\n', re.IGNORECASE)
_TOTAL = re.compile(r"\s*((grand )?totals?|sum):?\s*", re.IGNORECASE)
_SAMPLE_BYTES = 1 << 20

Numeric = Callable[[Table], Collection[str]]
"""Shown a table's first rows, it names the columns that are wanted only as numbers, and are quicker read so."""


def read_delimited(
    name: str, blocks: Iterator[bytes], separator: str | None = None, numeric: Numeric | None = None
) -> Iterator[Table]:
    data = next(blocks)
    if not separator and is_libsvm(data):
        yield from read_libsvm(name, chain([data], blocks))
        return
    stream = BytesIO(data)
    lines = [*islice(stream, 5), *stream.readlines(_SAMPLE_BYTES)[:25]]
    stream.seek(sum(map(len, lines)))
    lines += stream.readlines(1 << 15)[:200]
    require_width(max(line.count(each) for line in lines[:5] for each in b",;\t") + 1, name)
    sample = b"".join(lines)
    if stated := _STATED_SEPARATOR.match(data):
        sample, separator = sample[stated.end() - 1 :], stated[1].decode()
    separator, rows, spans = cut(sample, separator) if separator else best_cut(sample)
    if separator == " ":
        yield from read_delimited(name, map(tabbed, chain([data], blocks)), "\t", numeric)
        return
    if not rows:
        _, offsets, rest = split(sample, Dialect(separator))
        raise unclosed_quote(name, int(offsets[-1]) + 1) if rest else InputError(f"{name}: the file is empty")

    titles = count_titles(rows)
    first, *below = rows[titles:]
    start, end = spans[titles]
    place = f"{name}:{start + 1}"
    if len(first) == 1 and below and all(re.fullmatch(r"\S*\d([ |]+\S+){2,}|\S*\.\d+[ |]+\S+", r[0]) for r in below):
        raise InputError(f"{place}: cells seem to be separated by `|`, or unevenly by spaces; use commas or tabs")
    if has_row_names(first, below, quoted=bool(below) and lines[spans[titles + 1][0]].startswith(b'"')):
        first = ["", *first]
    headed = is_header(first, below)
    if headed is None:
        raise InputError(f"{place}: this line could be the header or a row of data; put a header of words in the file")
    # pandas numbers the columns of an array from 0, and those of a column of labels joined to it from 0 again.
    joined = headed and len(first) > 3 and first == [*map(str, range(len(first) - 1)), "0"]
    names = _names([*first[:-1], "label"] if joined else first, below, headed)
    require_distinct([column or f"Unnamed: {i}" for i, column in enumerate(names)], place)
    body = below if headed else [first, *below]
    sampled = pl.Series(list(chain.from_iterable(body)), dtype=pl.String)
    mark = decimal_mark(sampled, separator, name)

    skipped = end if headed else start
    blocks = chain([data[sum(map(len, lines[:skipped])) :]], blocks)
    floats = set(numeric(Table(name, _as_frame(names, body), headed=headed))) if numeric and mark != "," else set()
    for cells, numbered in read_rows(name, blocks, skipped + 1, Dialect(separator), names, floats):
        table = Table(name, cells, numbered, headed=headed, decimal_mark=mark)
        if pl.Float64 not in cells.dtypes:
            _refuse_repeated_header(table)
        yield table
    _refuse_totals(table, sampled)


def _as_frame(names: list[str | None], rows: list[Row]) -> pl.DataFrame:
    columns = {name: [row[i] for row in rows if len(row) >= len(names)] for i, name in enumerate(names) if name}
    return pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))


def _refuse_repeated_header(table: Table) -> None:
    """Files joined end to end have one, and it would pass for a row of a new class."""
    words = [column for column in table.columns if column[0].isalpha() and not column.startswith("Unnamed: ")]
    if len(words) > 1 and (same := (table.cells[words[0]] == words[0]) & (table.cells[words[-1]] == words[-1])).any():
        raise InputError(f"{table.place(same.arg_true()[0])}: this line repeats the header; remove it")


def _refuse_totals(table: Table, sampled: pl.Series) -> None:
    """A class that is called `total` has other rows too, near the end or among the first."""
    for place, cell in enumerate(table.cells.row(-1) if len(table) > 2 else ()):
        if not isinstance(cell, str) or not _TOTAL.fullmatch(cell):
            continue
        if max((table.cells.to_series(place) == cell).sum(), (sampled == cell).sum()) == 1:
            raise InputError(f"{table.place(len(table) - 1)}: this last row, `{cell}`, seems to hold totals; remove it")


def _names(first: Row, below: list[Row], headed: bool) -> list[str | None]:
    """None for a column with neither name nor values, such as a separator at the end of each line makes."""
    names: list[str | None] = []
    for i, cell in enumerate(first):
        is_used = cell or any(row[i] for row in below if i < len(row))
        names.append(None if not is_used else (cell or f"Unnamed: {i}") if headed else str(i + 1))
    return names
