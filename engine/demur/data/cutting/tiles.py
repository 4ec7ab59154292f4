"""`tiles`: a grid of squares. One that holds several labels is labelled with their intersection."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from demur.arrays import Ints
from demur.data.cutting.joining import with_joined
from demur.data.cutting.masks import Painter, painter
from demur.data.cutting.squares import GROUP, Squares, cut, require_few
from demur.data.images.patches import grid, starts
from demur.data.labelled import Labelled
from demur.registry import implements
from demur_dsl.frame import write
from demur_dsl.operators.cutting import Tiles
from demur_dsl.operators.data import Images, Loader
from demur_dsl.plan import Plan


@implements(Tiles)
def _tiles(spec: Tiles, source: Labelled, loader: Loader, plan: Plan, folder: Path) -> Labelled:
    paint = painter(loader, source.table, folder) if isinstance(loader, Images) and loader.by_pixel else None
    mixed: dict[str, tuple[str, ...]] = {}

    def squares_of(row: int, shape: tuple[int, ...]) -> Squares:
        down, across = (_starts(spec, side) for side in shape)
        require_few(len(down) * len(across), source.table.name)
        tops, lefts = grid(down, across)
        return Squares(tops, lefts, _labels(spec, paint, row, shape, tops, lefts, mixed) if paint else None)

    tiles = replace(cut(source, spec.size, squares_of), mixed=mixed)
    if spec.block:
        blocks = pl.concat_str(
            pl.lit(source.table.name), "id", pl.col("y1") // spec.block, pl.col("x1") // spec.block, separator=" "
        )
        tiles = replace(tiles, table=replace(tiles.table, cells=tiles.table.cells.with_columns(blocks.alias(GROUP))))
    return with_joined(spec, tiles, plan) if spec.join else tiles


def _starts(spec: Tiles, length: int) -> Ints:
    """A tile across two blocks would share its pixels with two folds."""
    places = starts(length, spec.size, spec.stride)
    return places[places % spec.block + spec.size <= spec.block] if spec.block else places


def _labels(
    spec: Tiles,
    paint: Painter,
    row: int,
    shape: tuple[int, ...],
    tops: Ints,
    lefts: Ints,
    mixed: dict[str, tuple[str, ...]],
) -> pl.Series:
    """Adds to `mixed` the labels behind each intersection that it names."""
    from demur.data.images.counting import SquareCounter

    mask, labels = paint(row, shape)
    names, bin_of = np.unique(labels, return_inverse=True)
    counts = SquareCounter(mask, bin_of.astype(np.uint16), len(names), spec.size).count(tops, lefts)
    held = (counts > spec.trace * spec.size**2) | (counts == counts.max(axis=1, keepdims=True))
    kinds, codes = np.unique(held @ (1 << np.arange(len(names))), return_inverse=True)
    members = [tuple(str(name) for bit, name in enumerate(names) if kind >> bit & 1) for kind in kinds.tolist()]
    mixed.update({write([each]): each for each in members if len(each) > 1})
    return pl.Series([write([each]) if len(each) > 1 else each[0] for each in members])[codes]
