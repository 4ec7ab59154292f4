"""A fitted policy applied to files of any length, a bounded number of rows at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import polars as pl

from demur.cluster import Cluster
from demur.data.dataset import ids_of
from demur.data.tables import Saved, Table, read_batches
from demur.data.trials.files import text_format
from demur.policy.invalid import InvalidRows
from demur.shipping.fitted import Fitted
from demur_dsl.errors import InputError

_MOST_ROWS = 1 << 16
_MOST_VALUES = 1 << 22


def read_data(fitted: Fitted, paths: Sequence[str], saved: Saved | None = None) -> tuple[list[str], Iterator[Table]]:
    """The names of the id columns, and the rows. Every file's columns are checked before any row is given."""
    if list(paths).count("-") > 1:
        raise InputError("standard input can be read only once; give `-` once")
    ids: dict[str, None] = {}
    streams: list[Iterator[Table]] = []
    read = partial(read_batches, text=text_format(fitted.plan), saved=saved)
    for path in paths:
        first = fitted.bind(next(stream := read(path)))
        ids |= dict.fromkeys(column.name for column in ids_of(first, fitted.columns))
        # A later file is opened again in its turn, so that many files take no more memory than one.
        reopens = streams and path != "-" and Path(path).is_file()
        streams.append(read(path) if reopens else chain(iter([first]), stream))
    return list(ids), chain.from_iterable(streams)


def decide_in_batches(
    fitted: Fitted, paths: Sequence[str], saved: Saved, cluster: Cluster | None
) -> Iterator[pl.DataFrame]:
    """On a cluster each file is one task, which its worker reads."""
    if cluster and (streams := [path for path in paths if path == "-" or Path(path).is_fifo()]):
        raise InputError(f"`{streams[0]}` is a stream, which no worker can open; save it as a file")
    (ids, tables), invalid, start = read_data(fitted, paths, saved), InvalidRows(), Path.cwd()

    def decide_on_file(path: str) -> tuple[list[pl.DataFrame], InvalidRows]:
        own, found = read_data(fitted, [str(start / path)], saved)[1], InvalidRows()
        return list(_decided(fitted, ids, (replace(table, name=path) for table in own), found)), found

    if cluster is None:
        yield from _decided(fitted, ids, tables, invalid)
    for frames, found in cluster.map(decide_on_file, paths) if cluster else ():
        invalid.extend(found)
        yield from frames
    invalid.tell()


def _decided(fitted: Fitted, ids: list[str], tables: Iterator[Table], invalid: InvalidRows) -> Iterator[pl.DataFrame]:
    for table in _bounded(tables, fitted):
        decisions = fitted.decide(table)
        frame = decisions.to_frame()
        invalid.add(decisions, frame, table.place)
        found = {column.name: column for column in ids_of(table, fitted.columns)}
        carried = (found[name] if name in found else pl.lit(None, pl.String).alias(name) for name in ids)
        yield frame.select("row", *carried, pl.exclude("row"))


def _bounded(tables: Iterator[Table], fitted: Fitted) -> Iterator[Table]:
    """Pairwise evidence takes a value for each pair of classes. A table with no rows still gives the header."""
    width = len(fitted.columns) + len(fitted.classes) ** 2 // 2
    size = min(max(_MOST_VALUES // width, 1024), _MOST_ROWS)
    for table in tables:
        for start in range(0, len(table) or 1, size):
            yield table.slice(start, start + size)
