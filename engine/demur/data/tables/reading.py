"""From a path to tables, whole or in batches."""

import hashlib
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import numpy as np

from demur.data.tables.arff import read_arff
from demur.data.tables.delimited import read_delimited
from demur.data.tables.table import Table
from demur_dsl.errors import InputError, closest

Format = Callable[[str, Iterator[bytes]], Iterator[Table]]
"""Takes a file's name and its bytes in blocks, and yields at least one table."""

BLOCK_BYTES = 1 << 23
BATCH_ROWS = 200_000
_OPENING_ROWS = 1000


def read_table(path: Path | str, text: Format = read_delimited) -> Table:
    """The whole of a file, or of standard input for `-`. `text` reads a file whose suffix tells no format."""
    with _opened(path) as file:
        data = file.read()
    (table,) = _tables(path, iter([data]), text)
    if not len(table):
        raise InputError(f"{table.name}: there is a header but no rows below it")
    return replace(table, file_digest=cache(lambda: hashlib.sha256(data).hexdigest()))


def read_batches(path: Path | str, text: Format = read_delimited) -> Iterator[Table]:
    """The same rows as `read_table`, in bounded memory. A header alone gives one empty table."""

    def blocks() -> Iterator[bytes]:
        with _opened(path) as file:
            yield file.read(BLOCK_BYTES) + b"".join(islice(file, 2 * _OPENING_ROWS))
            while block := file.read(BLOCK_BYTES):
                yield block + file.readline()

    @cache
    def digest() -> str:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    rows = 0
    for table in _tables(path, blocks(), text):
        table = replace(table, file_digest=digest if str(path) != "-" and Path(path).is_file() else None)
        for start in range(0, len(table), BATCH_ROWS):
            yield replace(_slice(table, start, BATCH_ROWS), first_row=rows + start)
        rows += len(table)
    if not rows:
        yield table


def _from_text(read: Format) -> Format:
    return lambda name, blocks: read(name, _checked_text(name, blocks))


def _checked_text(name: str, blocks: Iterator[bytes]) -> Iterator[bytes]:
    """UTF-8 in which every line ends with one line feed."""
    lines, text = 0, b""
    for block in blocks:
        lines += int(np.count_nonzero(np.frombuffer(text, dtype=np.uint8) == ord("\n")))
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        try:
            block.isascii() or block.decode()
            fault = block.find(b"\0")
        except UnicodeDecodeError as error:
            fault = error.start
        if fault >= 0:
            line = lines + block.count(b"\n", 0, fault) + 1
            raise InputError(
                f"{name}:{line}: this is binary, or text that is not UTF-8; save the table as CSV in UTF-8"
            )
        text = block.removeprefix(BOM_UTF8)
        yield text if text.endswith(b"\n") else text + b"\n"


FORMATS: dict[str, Format] = {".arff": _from_text(read_arff)}
"""By suffix. Any other file is delimited text."""


def _tables(path: Path | str, blocks: Iterator[bytes], text: Format) -> Iterator[Table]:
    opening = None
    for table in FORMATS.get(Path(path).suffix.lower(), _from_text(text))(str(path), blocks):
        opening = opening or _slice(table, 0, _OPENING_ROWS)
        yield replace(table, opening=opening)


def _slice(table: Table, start: int, size: int) -> Table:
    lines = None if table.lines is None else table.lines[start : start + size]
    return replace(table, cells=table.cells.slice(start, size), lines=lines)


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
        raise InputError(f"{path}: this is a folder; name a CSV, TSV or ARFF file") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from error
