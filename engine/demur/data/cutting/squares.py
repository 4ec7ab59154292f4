"""What tiles and windows share: the walk over the images, and the table of the squares."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from demur.arrays import Ints
from demur.data.images import Unusable
from demur.data.images.boxes import CORNERS
from demur.data.images.patches import Patches, require_room
from demur.data.images.progress import report
from demur.data.images.sources import attempt
from demur.data.labelled import Labelled
from demur.notes import tell
from demur_dsl.errors import InputError, TooLargeError

MAX_SQUARES = 5_000_000
LABEL, GROUP = "label", "fold group"


class Squares(NamedTuple):
    """Those of one image."""

    tops: Ints
    lefts: Ints
    labels: pl.Series | None = None
    """None if they take the image's own."""


def require_few(count: int, name: str) -> None:
    if count > MAX_SQUARES:
        raise TooLargeError(f"{name}: this makes over {MAX_SQUARES:,} squares, which is the limit; take a longer step")


def cut(source: Labelled, size: int, squares_of: Callable[[int, tuple[int, ...]], Squares]) -> Labelled:
    """`squares_of` takes an image's row and shape. The squares of an image, or of its group, make one group."""
    assert source.images is not None
    table, parts = source.table, dict(_walk(source, size, squares_of))
    if not any(len(each.tops) for each in parts.values()):
        raise InputError(f"{table.name}: no image gives a square of {size} × {size}")
    owners = np.repeat(list(parts), [len(each.tops) for each in parts.values()])
    tops, lefts = np.hstack([[each.tops, each.lefts] for each in parts.values()])
    own = [each.labels for each in parts.values() if each.labels is not None]
    group = (
        table.text(table.require(source.group, "the groups"))
        if source.group
        else pl.Series([f"{table.name} {name}" for name in table.text("id")])
    )
    cells = table.cells[owners].with_columns(
        *(pl.Series(*column) for column in zip(CORNERS, (lefts, tops, lefts + size, tops + size), strict=True)),
        (pl.concat(own) if own else table.text(source.label)[owners]).alias(LABEL),
        group.cast(pl.String)[owners].alias(GROUP),
    )
    if source.label not in {LABEL, ""}:
        cells = cells.drop(source.label)
    table = replace(table, cells=cells, lines=None if table.lines is None else table.lines[owners], opening=None)
    return Labelled(table, LABEL, GROUP, Patches(source.images, owners, tops, lefts, size), shown=CORNERS)


def _walk(
    source: Labelled, size: int, squares_of: Callable[[int, tuple[int, ...]], Squares]
) -> Iterator[tuple[int, Squares]]:
    images, count = source.images, 0
    assert images is not None
    for row in range(len(images)):
        shape = attempt(lambda row: require_room(images.image(row), size).shape[:2], row)
        if not isinstance(shape, Unusable):
            squares = squares_of(row, shape)
            require_few(count := count + len(squares.tops), source.table.name)
            yield row, squares
        elif source.label:  # One row stands for the image, and will be invalid.
            yield row, Squares(np.zeros(1, np.intp), np.zeros(1, np.intp))
        else:
            tell(f"{images.name(row)}: {shape}; it is left out")
        report("cutting", row + 1, len(images))
