"""Score files: tables, or the lines of values between spaces that Bob and pyeer write."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from demur.data.tables import Table
from demur.data.tables.cells import Dialect, read_rows
from demur.data.tables.delimited import read_delimited
from demur.data.tables.reading import Format
from demur.data.tables.spaced import tabbed
from demur.data.tables.table import require_distinct
from demur_dsl.errors import InputError, listing
from demur_dsl.operators.verification import Score
from demur_dsl.plan import Plan

BOB_COLUMNS = {
    1: ("score",),
    2: ("label", "score"),
    4: ("claimed", "true", "probe", "score"),
    5: ("claimed", "model", "true", "probe", "score"),
}
"""The names of a file's columns, by their number, where it has no header."""

_LINE = re.compile(rb"^[ \t]*([^#\s].*)", re.MULTILINE)
_SCORE = re.compile(r"[-+−]?([\d.,]+(e[-+]?\d+)?%?|nan|inf(inity)?|none|na)", re.IGNORECASE)


def text_format(plan: Plan) -> Format:
    """How the new rows for a plan's model are read."""
    return read_scores if any(isinstance(each.steps[0], Score) for each in plan.evidence) else read_delimited


def read_scores(name: str, blocks: Iterator[bytes], names: Sequence[str] = ()) -> Iterator[Table]:
    """A format for `read_table` and `read_batches`. `names` are those of the columns, if they are not Bob's."""
    opening = next(blocks)
    blocks, lines = chain([opening], blocks), _LINE.findall(opening[: 1 << 14])[:5]
    if not lines or any(re.search(rb"[,;]|\t.* .*\t", line) for line in lines):
        tables = read_delimited(name, blocks)
    else:
        tables = _spaced(name, blocks, lines[0].decode(errors="ignore").split())
    return (_named(table, names) for table in tables)


def _spaced(name: str, blocks: Iterator[bytes], first: list[str]) -> Iterator[Table]:
    """The last value of a trial is a score, so a first line that ends in a word is a header."""
    if headed := not _SCORE.fullmatch(first[-1].strip('"')):
        first = [cell.strip('"') for cell in first]
        require_distinct(first, name)
    names = first if headed else [str(number + 1) for number in range(len(first))]
    skipped = int(headed)
    for cells, lines in read_rows(name, map(tabbed, blocks), 1, Dialect("\t"), names):
        yield Table(name, cells[skipped:], lines[skipped:], headed=headed)
        skipped = 0


def _named(table: Table, names: Sequence[str]) -> Table:
    width = len(table.columns)
    if table.headed and names:
        raise InputError(f"{table.name} has a header ({listing(table.columns, 'and', 5)}); leave out `columns`")
    if table.headed:
        return table
    if len(names := names or BOB_COLUMNS.get(width, ())) != width:
        given = f", and `columns` names {len(names)}" if names else " and no header"
        way_out = "name each in a header, or as in `with columns=[claimed, true, score]`"
        raise InputError(f"{table.name}: the file has {width} columns{given}; {way_out}")
    return replace(table, cells=table.cells.rename(dict(zip(table.columns, names, strict=True))), headed=True)
