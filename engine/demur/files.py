"""Writing files: whole or not at all, and safe to open in a spreadsheet."""

from __future__ import annotations

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from demur_dsl.errors import InputError

if TYPE_CHECKING:
    import polars as pl

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_NUMBERS = rf"^{_NUMBER}(?:\)*[|&]\(*{_NUMBER})*\)*$"
_FORMULA = r"^(?:[\t\r]|\s*[-+=@])"


@contextmanager
def atomic(path: Path | str) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if the block ends well."""
    given = Path(path)
    with writing(path):
        if given.is_dir():
            raise InputError(f"{path}: this is a folder; name a file to write")
        # /dev/stdout may lead to a regular file, which the shell holds open.
        is_stream = given.absolute().parent == Path("/dev/fd") or given in (Path("/dev/stdout"), Path("/dev/stderr"))
        if is_stream or (given.exists() and not given.is_file()):
            yield given
            return
        target = Path(os.path.realpath(given))
        if not target.parent.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
        # The suffix stays, as some writers choose their format by it.
        temporary = target.with_name(f".{target.stem[:40]}.{os.urandom(4).hex()}{target.suffix}")
        temporary.touch(exist_ok=False)
        try:
            yield temporary
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def writing(name: Path | str) -> Iterator[None]:
    """Makes a full disk, or a path that cannot be used, a fault of the input."""
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has left, as `head` does: no fault of the path.
    except OSError as error:
        raise InputError(f"{name}: cannot be written: {error.strerror or error}") from error


def require_folder(path: Path) -> None:
    """Refuses, before long work, a folder that its results could not be written to."""
    existing = next(each for each in (path, *path.absolute().parents) if each.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"{path}: results cannot be written here, as {existing} is no writable folder")


def write_csv(
    frame: pl.DataFrame, file: BinaryIO, header: bool = True, separator: str = ",", own: Collection[str] = ()
) -> None:
    """Writes CSV, with an apostrophe before any text that a spreadsheet would run as a formula.

    The `own` columns hold only Demur's words, and are not searched.
    """
    import polars as pl

    def inert(text: pl.Series) -> pl.Series:
        # Nothing opens a formula between `0` and `=`, or between `A` and the first wide space.
        least, most = str(text.min()), str(text.max())
        if text.is_empty() or (least >= "0" and most < "=") or (least >= "A" and most < "\x85"):
            return text
        suspects = text.str.contains(_FORMULA).arg_true()
        formulas = suspects.filter(~text.gather(suspects).str.contains(_NUMBERS))
        return text.clone().scatter(formulas, "'" + text.gather(formulas)) if len(formulas) else text

    def guarded(column: pl.Series) -> pl.Series:
        if isinstance(column.dtype, pl.Enum | pl.Categorical):
            names = column.dtype.categories if isinstance(column.dtype, pl.Enum) else column.unique().cast(pl.String)
            safe = inert(names)
            return column if safe.equals(names) else column.cast(pl.String).replace(names, safe)
        return inert(column) if column.dtype == pl.String else column

    if header:
        # Written as a row, since guarding may make two names equal.
        names = inert(pl.Series(frame.columns, dtype=pl.String))
        file.write(names.to_frame().transpose().write_csv(include_header=False, separator=separator).encode())
    rows = pl.DataFrame({str(i): each if each.name in own else guarded(each.alias("")) for i, each in enumerate(frame)})
    if file.seekable():
        file.flush()
        rows.write_csv(file, include_header=False, separator=separator)
    else:
        # Through a buffer, so that a closed pipe is Python's own error and not a bare one from polars.
        rows.write_csv(lines := BytesIO(), include_header=False, separator=separator)
        file.write(lines.getbuffer())
