"""CSV and TSV. The separator, header and decimal mark come from the first lines alone, so every batch agrees."""

import re
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from itertools import chain, islice

import polars as pl

from demur.data.tables.cells import Dialect, read_rows, split, unclosed_quote
from demur.data.tables.header import Row, count_titles, has_row_names, is_header
from demur.data.tables.numbers import decimal_mark
from demur.data.tables.table import Table, require_distinct
from demur_dsl.errors import InputError

_STATED_SEPARATOR = re.compile(rb'"?sep=([,;\t])"?[,;\t]*\n', re.IGNORECASE)
_TOTAL = re.compile(r"\s*((grand )?totals?|sum):?\s*", re.IGNORECASE)


def read_delimited(name: str, blocks: Iterator[bytes]) -> Iterator[Table]:
    data = next(blocks)
    stated = _STATED_SEPARATOR.match(data)
    stream = BytesIO(data)
    lines = [*islice(stream, 30), *stream.readlines(1 << 15)[:200]]
    sample = b"\n" + b"".join(lines[1:]) if stated else b"".join(lines)
    separators = [stated[1].decode()] if stated else [s for s in "\t;," if s.encode() in sample] or [","]
    separator, rows, spans = max((_sample(sample, s) for s in separators), key=lambda tried: _fit(tried[1]))
    if not rows:
        _, offsets, rest = split(sample, Dialect(separator))
        raise unclosed_quote(name, int(offsets[-1]) + 1) if rest else InputError(f"{name}: the file is empty")

    titles = count_titles(rows)
    first, *below = rows[titles:]
    start, end = spans[titles]
    place = f"{name}:{start + 1}"
    if len(first) == 1 and below and all(re.fullmatch(r"\S*\d([ |]+\S+){2,}|\S*\.\d+[ |]+\S+", r[0]) for r in below):
        raise InputError(f"{place}: cells seem to be separated by spaces or `|`; use commas, semicolons or tabs")
    if has_row_names(first, below, quoted=bool(below) and lines[spans[titles + 1][0]].startswith(b'"')):
        first = ["", *first]
    headed = is_header(first, below)
    if headed is None:
        raise InputError(f"{place}: this line could be the header or a row of data; put a header of words in the file")
    names = _names(first, below, headed)
    require_distinct([column or f"Unnamed: {i}" for i, column in enumerate(names)], place)
    sampled = pl.Series(list(chain.from_iterable(below if headed else [first, *below])), dtype=pl.String)
    mark = decimal_mark(sampled, separator, name)

    skipped = end if headed else start
    blocks = chain([data[sum(map(len, lines[:skipped])) :]], blocks)
    for cells, numbered in read_rows(name, blocks, skipped + 1, Dialect(separator), names):
        table = Table(name, cells, numbered, headed=headed, decimal_mark=mark)
        _refuse_repeated_header(table)
        yield table
    _refuse_totals(table)


def _refuse_repeated_header(table: Table) -> None:
    """Files joined end to end have one, and it would pass for a row of a new class."""
    words = [column for column in table.columns if column[0].isalpha() and not column.startswith("Unnamed: ")]
    if len(words) > 1 and (same := (table.cells[words[0]] == words[0]) & (table.cells[words[-1]] == words[-1])).any():
        raise InputError(f"{table.place(same.arg_true()[0])}: this line repeats the header; remove it")


def _refuse_totals(table: Table) -> None:
    first = table.cells.to_series(0)
    if len(first) > 2 and _TOTAL.fullmatch(first[-1] or "") and (first == first[-1]).sum() == 1:
        raise InputError(
            f"{table.place(len(table) - 1)}: this last row, `{first[-1]}`, seems to hold totals; remove it"
        )


def _sample(data: bytes, separator: str) -> tuple[str, list[Row], list[tuple[int, int]]]:
    """The rows that are not blank, and the lines that each spans."""
    cells, offsets, _ = split(data, Dialect(separator))
    rows = {(int(offsets[i]), int(offsets[i + 1])): row for i, row in enumerate(cells.to_list()) if any(row)}
    return separator, list(rows.values()), list(rows)


def _fit(rows: list[Row]) -> int:
    """The right separator cuts the most rows into one number of cells."""
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0 if rows else -1)


def _names(first: Row, below: list[Row], headed: bool) -> list[str | None]:
    """None for a column with neither name nor values, such as a separator at the end of each line makes."""
    names: list[str | None] = []
    for i, cell in enumerate(first):
        is_used = cell or any(row[i] for row in below if i < len(row))
        names.append(None if not is_used else (cell or f"Unnamed: {i}") if headed else str(i + 1))
    return names
