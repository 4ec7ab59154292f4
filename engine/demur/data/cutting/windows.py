"""`windows`: a square centred on each box, and squares drawn from the background."""

from pathlib import Path

import numpy as np
import polars as pl

from demur.arrays import Ints
from demur.data.cutting.squares import Squares, cut
from demur.data.images.boxes import read_boxes
from demur.data.labelled import BACKGROUND, Labelled, existing
from demur.data.splits import generator
from demur.notes import tell
from demur.registry import implements
from demur_dsl.errors import listing
from demur_dsl.operators.cutting import Windows
from demur_dsl.operators.data import Images
from demur_dsl.plan import Plan

_MOST_PLACES = 1 << 22


@implements(Windows)
def _windows(spec: Windows, source: Labelled, loader: Images, plan: Plan, folder: Path) -> Labelled:
    boxes, crowded = read_boxes(existing(loader, "boxes", folder), source.table, loader.label), []
    labels = pl.Series([*boxes.labels, BACKGROUND])

    def squares_of(row: int, shape: tuple[int, ...]) -> Squares:
        corners, codes = boxes.within(row, shape)
        # A window at an edge moves inwards, so that none holds made-up pixels.
        centred = ((corners[:, :2] + corners[:, 2:] - spec.size) // 2).clip(0, np.array(shape[::-1]) - spec.size)
        tops, lefts = background(corners, shape, spec.size, spec.background, generator(plan.study.seed, "windows", row))
        if len(tops) < spec.background:
            crowded.append(source.table.text("id")[row])
        codes = np.r_[codes, np.full(len(tops), len(boxes.labels))]
        return Squares(np.r_[centred[:, 1], tops], np.r_[centred[:, 0], lefts], labels[codes])

    windows = cut(source, spec.size, squares_of)
    if crowded:
        tell(
            f"{source.table.name}: fewer than {spec.background} background windows fit in {listing(crowded, 'and', 3)}"
        )
    return windows


def background(
    corners: Ints, shape: tuple[int, ...], size: int, count: int, random: np.random.Generator
) -> tuple[Ints, Ints]:
    """The tops and lefts of distinct squares that touch no box. On a huge image they are drawn from a grid."""
    step = int(np.ceil(np.sqrt(shape[0] * shape[1] / _MOST_PLACES)))
    free = np.ones([(side - size) // step + 1 for side in shape], bool)
    first, past = np.maximum((corners[:, :2] - size) // step + 1, 0), -(-corners[:, 2:] // step)
    for (left, top), (right, bottom) in zip(first.tolist(), past.tolist(), strict=True):
        free[top:bottom, left:right] = False
    places = np.flatnonzero(free)
    tops, lefts = np.divmod(np.sort(random.choice(places, min(count, len(places)), replace=False)), free.shape[1])
    return tops * step, lefts * step
