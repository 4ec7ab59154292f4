"""Rows with their labels and groups."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from demur.arrays import Ints, Rows
from demur_dsl.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from demur.belief.masses import Masses
    from demur.data.images import Images
    from demur.data.tables import Table

UNKNOWN = -1
"""The truth of a row of an `unknown` class."""
LEFT_OUT = -2
MIXED = -3
"""The truth of a row that holds the first of a dataset's `mixtures`; one less for the second, and so on."""

Region = tuple[int, ...]
"""The classes that a row holds together, in order, and last `UNKNOWN` if it holds an unknown one too."""

_Value = TypeVar("_Value")


@dataclass(eq=False)
class Dataset:
    source: Table | Masses
    truth: Ints | None = None
    """For each row: the place of its class, `UNKNOWN`, `LEFT_OUT`, or from `MIXED` down. New rows have none."""
    groups: Ints | None = None
    label: str | None = None
    """The column of the labels."""
    group: str | None = None
    images: Images | None = None
    """An image for each row of the table, read only when a feature asks for it."""
    mixtures: tuple[Region, ...] = ()
    shown: tuple[str, ...] = ()
    """The columns that say where in its image a row is."""
    _memo: dict[Hashable, Any] = field(default_factory=dict)
    lock: RLock = field(default_factory=RLock)
    """Held while something that is remembered grows."""

    def __len__(self) -> int:
        return len(self.source)

    @property
    def table(self) -> Table:
        from demur.data.tables import Table

        if not isinstance(self.source, Table):
            raise InputError("this policy needs features, and these rows are only masses; write it in a policy file")
        return self.source

    @property
    def roles(self) -> set[str]:
        """The columns that can be no features."""
        return {column for column in (self.label, self.group, *self.shown) if column}

    @cached_property
    def about(self) -> pl.DataFrame:
        """What tells a reader which row a decision is about: its number, its ids and its label."""
        import polars as pl

        table = self.table
        truth = [table.text(self.label).alias("truth")] if self.label else []
        rows, places = pl.Series("row", np.arange(len(self)) + table.first_row), map(table.cells.get_column, self.shown)
        return pl.DataFrame([rows, *ids_of(table, self.roles), *places, *truth])

    def remember(self, key: Hashable, compute: Callable[[], _Value]) -> _Value:
        """Works a thing out once, for all the folds and workers that ask for it."""
        with self.lock:
            if key not in self._memo:
                self._memo[key] = compute()
            value: _Value = self._memo[key]
        return value

    def everything(self) -> Sample:
        return Sample(self, np.arange(len(self)))


def ids_of(table: Table, roles: Collection[str] = ()) -> list[pl.Series]:
    """The id columns, to be carried along. One whose name the decisions use too is called `input_row`."""
    columns = [column for column in table.index_columns() if column not in roles]
    return [table.text(column).alias(f"input_{column}" if column == "row" else column) for column in columns]


@dataclass(frozen=True, eq=False)
class Sample:
    """Some rows of a dataset. Whatever learns is handed a sample, and can see no other row."""

    dataset: Dataset
    rows: Ints

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: Rows) -> Sample:
        return Sample(self.dataset, self.rows[rows])

    @property
    def truth(self) -> Ints:
        assert self.dataset.truth is not None
        return self.dataset.truth.take(self.rows)

    @property
    def groups(self) -> Ints | None:
        return None if self.dataset.groups is None else self.dataset.groups.take(self.rows)

    @property
    def known(self) -> Sample:
        return self.take(np.flatnonzero(self.truth >= 0))
