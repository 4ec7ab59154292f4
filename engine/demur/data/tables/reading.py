"""From a path to tables, whole or in batches."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple

from demur.data.tables.arff import read_arff
from demur.data.tables.decoding import text_blocks
from demur.data.tables.delimited import read_delimited
from demur.data.tables.matrices import read_matlab, read_numpy
from demur.data.tables.parquet import read_parquet
from demur.data.tables.table import Table
from demur.data.tables.workbooks import read_workbook
from demur_dsl.errors import InputError, closest

Format = Callable[[str, Iterator[bytes]], Iterator[Table]]
"""Takes a file's name and its lines of UTF-8 in blocks, and yields a table for each block."""

BLOCK_BYTES = 1 << 23
BATCH_ROWS = 200_000
_OPENING_ROWS = 1000

_CONTAINERS: dict[str, Callable[[str, BinaryIO, str | None], Table]] = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), read_workbook),
    **dict.fromkeys((".npy", ".npz"), read_numpy),
    ".mat": read_matlab,
}
"""Files that may hold several tables, and are read whole."""


class Saved(NamedTuple):
    """What only the user knows of a file."""

    sheet: str | None = None
    encoding: str | None = None


def read_table(path: Path | str, text: Format = read_delimited, saved: Saved | None = None) -> Table:
    """The whole of a file, or of standard input for `-`. `text` reads a file whose suffix tells no format."""
    with _opened(path) as file:
        data = file.read()
    (table,) = _tables(path, BytesIO(data), text, saved or Saved(), share=None)
    if not len(table):
        raise InputError(f"{table.name}: there is a header but no rows below it")
    return replace(table, file_digest=cache(lambda: hashlib.sha256(data).hexdigest()))


def read_batches(
    path: Path | str, text: Format = read_delimited, saved: Saved | None = None, share: float = 1
) -> Iterator[Table]:
    """The same rows as `read_table`; text and Parquet in bounded memory. A header alone gives one empty table.

    Files that are read side by side each take a `share` of that memory.
    """

    @cache
    def digest() -> str:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    rows = 0
    with _opened(path) as file:
        for table in _tables(path, file, text, saved or Saved(), share):
            table = replace(table, file_digest=digest if str(path) != "-" and Path(path).is_file() else None)
            for start in range(0, len(table), BATCH_ROWS):
                yield replace(table.slice(start, start + BATCH_ROWS), first_row=rows + start)
            rows += len(table)
    if not rows:
        yield table


def _tables(path: Path | str, file: BinaryIO, text: Format, saved: Saved, share: float | None) -> Iterator[Table]:
    """With no `share` of memory to keep to, there is just one."""
    name, suffix = str(path), Path(path).suffix.lower()
    if suffix in _CONTAINERS:
        tables = iter([_CONTAINERS[suffix](name, file, saved.sheet)])
    elif saved.sheet is not None:
        raise InputError(f"{name}: only workbooks, .npz and .mat files have parts to choose from; leave out `sheet`")
    elif suffix in (".parquet", ".pq"):
        tables = read_parquet(name, file, share)
    else:
        blocks = text_blocks(name, file, saved.encoding, int(BLOCK_BYTES * share) if share else -1, 2 * _OPENING_ROWS)
        tables = (read_arff if suffix == ".arff" else text)(name, blocks)
    opening = None
    for table in tables:
        opening = opening or replace(table.slice(0, _OPENING_ROWS), opening=None)
        yield replace(table, opening=opening)


@contextmanager
def _opened(path: Path | str) -> Iterator[BinaryIO]:
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else open(path, "rb") as file:
            yield file
    except FileNotFoundError as error:
        close = closest(Path(path).name, (sibling.name for sibling in Path(path).parent.glob("*")))
        hint = f"did you mean `{close}`?" if close else "check the path"
        raise InputError(f"{path}: there is no such file; {hint}") from error
    except IsADirectoryError as error:
        raise InputError(f"{path}: this is a folder; name a file of rows, such as a CSV file") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from error
