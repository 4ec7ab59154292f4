"""A table, whose cells stay as they came until a column is asked for as text, labels or numbers."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from demur.arrays import Floats, Ints
from demur.data.tables.labels import as_text, encode, normal
from demur.data.tables.numbers import read_numbers
from demur.faults import Faults
from demur_dsl.errors import InputError, TooLargeError, suggest

MAX_COLUMNS = 100_000
_INDEX_NAME = re.compile(
    r"(?i:#|(.*[\W_])?id|id[\W_].*|index|idx|uuid|row|unnamed: 0(\.\d+)?|level_0|\.\.\.1|__index_level_\d+__"
    r"|(row|sample|record|instance|case)[\W_]?(id|index|no\.?|number|names?))|.*[a-z]I[dD]"
)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    cells: pl.DataFrame
    lines: Ints | None = None
    """The line of the file on which each row starts."""
    first_row: int = 0
    named: bool = True
    """False for a bare array, whose columns are `x0`, `x1`, ..."""
    headed: bool = True
    """False for a file with no header, whose columns are `1`, `2`, ..."""
    declared: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The labels that the file's header allows in a column."""
    usual_label: str | None = None
    """The column of the labels, by the convention of the file's format."""
    sparse: bool = False
    """Whether a numbered column that the file leaves out holds zeros."""
    decimal_mark: str | None = None
    opening: Table | None = None
    """The first rows of the file. They alone say whether a column is text, so that every batch agrees."""
    file_digest: Callable[[], str] | None = None

    def __len__(self) -> int:
        return self.cells.height

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.cells.columns)

    def slice(self, start: int, stop: int) -> Table:
        """Some rows, which keep their places in the file."""
        lines = None if self.lines is None else self.lines[start:stop]
        cells, opening = self.cells.slice(start, stop - start), self.opening or self
        return replace(self, cells=cells, lines=lines, first_row=self.first_row + start, opening=opening)

    def followed_by(self, later: Table) -> Table:
        """With the next rows of the same file."""
        lines = None if self.lines is None or later.lines is None else np.concatenate([self.lines, later.lines])
        return replace(self, cells=pl.concat([self.cells, later.cells], how="vertical_relaxed"), lines=lines)

    def find(self, name: str) -> str | None:
        """The column of that name, or else the only one that differs from it just in case, space or normal form."""
        if name in self._names or (self.sparse and name.isdecimal()):
            return name
        alike = self._spellings.get(normal(name).casefold(), [])
        return alike[0] if len(alike) == 1 else None

    def locate(self, name: str) -> str | None:
        """The column of that name, or else at that position: `first`, `last`, or a number counted from 1."""
        position = int(name) if name.isdecimal() else {"first": 1, "last": self.cells.width}.get(name.casefold(), 0)
        found = self.find(name)
        return (
            found if found in self._names else self.columns[position - 1] if 0 < position <= self.cells.width else None
        )

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(self.columns)

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for column in self.columns:
            spellings.setdefault(normal(column).casefold(), []).append(column)
        return spellings

    def require(self, name: str, role: str) -> str:
        if (column := self.find(name)) is not None:
            return column
        unheaded = f"the file has no header, so its columns are named `1` to `{self.cells.width}`"
        hint = suggest(name, self.columns) if self.headed else unheaded
        raise InputError(f"{self.name}: there is no column `{name}` for {role}; {hint}")

    def match(self, pattern: str) -> dict[str, str]:
        """The columns that match, each with the text that the first `*` stands for."""
        if "*" not in pattern:
            return {} if (column := self.find(pattern)) is None else {column: ""}
        regex = "(?s)" + "(.*?)".join(map(re.escape, normal(pattern).split("*")))
        found = {column: hit for column in self.columns if (hit := re.fullmatch(regex, normal(column), re.IGNORECASE))}
        exact = {column for column, hit in found.items() if re.fullmatch(regex, hit.string)}
        # Beside `x1`, the column `X1` is another one, not another spelling.
        taken = {found[column].groups() for column in exact}
        return {column: hit[1].strip() for column, hit in found.items() if column in exact or hit.groups() not in taken}

    def index_columns(self) -> tuple[str, ...]:
        """The columns whose names say that they identify a row."""
        return tuple(filter(_INDEX_NAME.fullmatch, self.columns))

    def text(self, column: str) -> pl.Series:
        column = self.require(column, "text")
        return as_text(self.cells[column]).alias(column)

    def labels(self, column: str, distinct: Collection[str] = ()) -> tuple[Ints, tuple[str, ...]]:
        """A code for each row, -1 where missing, and the labels. Those in `distinct` may differ in case alone."""
        column = self.require(column, "labels")
        return encode(self.cells[column], self.declared.get(column), distinct, self.place)

    def numbers(self, columns: Sequence[str]) -> tuple[Floats, Faults | None]:
        """Rows × columns, with 0 in each cell that makes its row faulty."""
        columns = [self.require(column, "numbers") for column in columns]
        if zeros := dict.fromkeys(set(columns) - self._names, pl.lit(0.0)):
            return read_numbers(replace(self, cells=self.cells.with_columns(**zeros)), columns)
        return read_numbers(self, columns)

    def place(self, row: int) -> str:
        return f"row {self.first_row + row}" if self.lines is None else f"{self.name}:{self.lines[row]}"

    def digest(self) -> str:
        """SHA-256 of the file, or else of the cells."""
        if self.file_digest:
            return self.file_digest()
        digest = hashlib.sha256(repr(self.columns).encode())
        for column in self.cells:
            plain = column.dtype.is_integer() or column.dtype.is_float()
            digest.update(column.to_numpy().data if plain else column.to_frame().write_ndjson().encode())
        return digest.hexdigest()


def require_width(columns: int, place: str) -> None:
    if columns > MAX_COLUMNS:
        raise TooLargeError(f"{place}: there are {columns:,} columns, and the limit is {MAX_COLUMNS:,}; keep fewer")


def require_distinct(names: Sequence[str], place: str) -> None:
    require_width(len(names), place)
    seen: dict[str, int] = {}
    for position, name in enumerate(names, 1):
        if (first := seen.setdefault(normal(name), position)) != position:
            raise InputError(f"{place}: columns {first} and {position} are both named `{name}`; rename one")
