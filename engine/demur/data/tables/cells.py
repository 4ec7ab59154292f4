"""Blocks of delimited text cut into cells. Each row knows its line, and has as many cells as the header."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from demur.arrays import Ints
from demur_dsl.errors import InputError

_LONGEST_ROW = 1 << 22


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    quoted: str = r'"(?:[^"]|"")*"'
    """A whole cell in quotes."""
    escape: str = '"(")'
    """A character that is escaped between quotes."""
    special: str = ""
    """Characters that polars would misread."""


def split(data: bytes, dialect: Dialect) -> tuple[pl.Series, Ints, bytes]:
    """Each row's list of cells, the lines before each row and in all, and the rest from a quote that stays open."""
    sep, quotes = dialect.separator, dialect.quote + dialect.special.replace("\\", "")
    if not any(quote.encode() in data for quote in quotes):
        rows = pl.Series([data.decode()]).str.split("\n")[0][:-1]
        return rows.str.split(sep).list.eval(pl.element().str.strip_chars()), np.arange(len(rows) + 1), b""
    cell = rf" *(?:(?:{dialect.quoted}) *|[^{quotes}{sep}\n ][^{sep}\n]*)?"
    row = rf"(?:{cell}{sep})*{cell}\n"
    rows = pl.Series([data.decode()]).str.extract_all(rf"{row}|(?s:.+)")[0]
    rest = b"" if rows[-1:].str.contains(rf"\A{row}\z").all() else rows[-1].encode()
    rows = rows[:-1] if rest else rows
    text = pl.element().str.head(-1).str.strip_chars(" ")
    unquoted = text.str.slice(1).str.head(-1).str.replace_all(dialect.escape, "$1")
    content = pl.when(text.str.contains(f"^[{quotes}]")).then(unquoted).otherwise(text).str.strip_chars()
    ends = rows.str.count_matches("\n", literal=True).to_numpy().cumsum(dtype=np.int64)
    return rows.str.extract_all(rf"{cell}[{sep}\n]").list.eval(content), np.append(0, ends), rest


def read_rows(
    name: str,
    blocks: Iterator[bytes],
    line: int,
    dialect: Dialect,
    names: Sequence[str | None],
    floats: Collection[str] = (),
) -> Iterator[tuple[pl.DataFrame, Ints]]:
    """Cells and lines for each block, from `line` on. A column whose name is None must be empty, and is left out.

    The `floats` come as numbers from a block in which all their cells are plain numbers, and else as text.
    """
    rest = b""
    for block in blocks:
        data, rest = rest + block, b""
        frame = _regular(data, dialect, names, floats) if floats else None
        if frame is not None or (frame := _regular(data, dialect, names, ())) is not None:
            yield frame, np.arange(line, line + frame.height)
            line += frame.height
            continue
        rows, offsets, rest = split(data, dialect)
        yield _irregular(name, rows, line + offsets[:-1], names)
        line += int(offsets[-1])
        if len(rest) > _LONGEST_ROW:
            break
    if rest:
        raise unclosed_quote(name, line)


def unclosed_quote(name: str, line: int) -> InputError:
    return InputError(f"{name}:{line}: a quote opens a cell and does not close at its end; close it, or remove it")


def _regular(
    data: bytes, dialect: Dialect, names: Sequence[str | None], floats: Collection[str]
) -> pl.DataFrame | None:
    """The quick way, if it is sure to be right: polars pads short rows and does not tell lines."""
    octets = np.frombuffer(data, dtype=np.uint8)
    separator, quote = ord(dialect.separator), ord(dialect.quote)
    # polars takes text that starts with `x^` for a zlib stream.
    if data[:2] in (b"", b"x^", b"x\x01") or any(character.encode() in data for character in dialect.special):
        return None
    hidden = 0
    if quoted := quote in data:
        marks = np.flatnonzero(octets == quote)
        beside = np.append(octets[marks[::2] - 1], octets[marks[1::2] + 1])
        if len(marks) % 2 or not np.isin(beside, [separator, quote, ord("\n")]).all():
            return None
    schema = {f"{i}": pl.Float64 if name in floats else pl.String for i, name in enumerate(names)}
    try:
        frame = pl.read_csv(data, has_header=False, schema=schema, separator=chr(separator), quote_char=chr(quote))
    except pl.exceptions.PolarsError:
        return None
    if quoted and frame.height != np.count_nonzero(octets == ord("\n")):
        return None
    if frame.to_series(-1).has_nulls():
        if quoted:
            counts = frame.select(pl.all().cast(pl.String).str.count_matches(chr(separator), literal=True).sum())
            hidden = sum(counts.row(0))
        if np.count_nonzero(octets == separator) - hidden != frame.height * (len(names) - 1):
            return None
    kept = {f"{i}": name for i, name in enumerate(names) if name is not None}
    if any(frame[key].count() for key in schema.keys() - kept.keys()):
        return None
    if _has_blank_row(frame := frame[list(kept)]):
        return None
    frame.columns = list(kept.values())
    return frame


def _has_blank_row(frame: pl.DataFrame) -> bool:
    if any(dtype == pl.Float64 and not frame[key].has_nulls() for key, dtype in frame.schema.items()):
        return False
    for key in frame.columns:
        if (frame := frame.filter(frame[key].cast(pl.String).str.strip_chars().fill_null("") == "")).is_empty():
            return False
    return True


def _irregular(name: str, rows: pl.Series, lines: Ints, names: Sequence[str | None]) -> tuple[pl.DataFrame, Ints]:
    kept = {i: name for i, name in enumerate(names) if name is not None}
    width = max(kept) + 1
    counts = rows.list.len().to_numpy().astype(np.int64)
    starts = counts.cumsum() - counts
    cells = rows.explode() if len(rows) else pl.Series(dtype=pl.String)
    is_filled = (cells != "").to_numpy()
    filled = np.add.reduceat(is_filled, starts, dtype=np.int64)
    used = filled > 0
    starts, counts, lines, filled = starts[used], counts[used], lines[used], filled[used]
    named = sum(is_filled.take(starts + i, mode="clip").astype(np.int64) for i in kept)
    if (faulty := (counts < width) | (named != filled)).any():
        line, count = lines[faulty.argmax()], counts[faulty.argmax()]
        cause = f"this row has {count} cell{'s' * int(count != 1)}, and the table has {width} column{'s' * (width > 1)}"
        if count < width:
            raise InputError(f"{name}:{line}: {cause}; give it a cell, even an empty one, for each, or remove it")
        if count > max(width, len(names)):
            raise InputError(f"{name}:{line}: {cause}; name each column, and quote any cell that holds the separator")
        raise InputError(f"{name}:{line}: this row has a value in a column with no name; name it in the header")
    return pl.DataFrame({name: cells.gather(starts + i) for i, name in kept.items()}), lines
