"""Files of boxes: a line a box, with its image, its corners and its label."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from demur.arrays import Ints
from demur.data.images.labelling import match_images
from demur.data.tables import Table, read_table
from demur.notes import tell
from demur_dsl.errors import InputError, listing

CORNERS = ("x1", "y1", "x2", "y2")
_SIDES = ("x", "y", "width", "height")
_FORMS = (CORNERS, ("xmin", "ymin", "xmax", "ymax"), _SIDES)
_ONE_LABEL = "target"


@dataclass(frozen=True, eq=False)
class Boxes:
    table: Table
    owners: Ints
    """The row of each box's image."""
    corners: Ints
    """Boxes × x1, y1, x2, y2. The second corner is the first pixel past the box."""
    codes: Ints
    labels: tuple[str, ...]

    def within(self, owner: int, shape: tuple[int, ...]) -> tuple[Ints, Ints]:
        """The corners and label codes of one image's boxes, cut to its edges."""
        rows = np.flatnonzero(self.owners == owner)
        corners = self.corners[rows].clip(0, [shape[1], shape[0]] * 2)
        if (outside := rows[(corners[:, 2:] <= corners[:, :2]).any(axis=1)]).size:
            box, size = ", ".join(map(str, self.corners[outside[0]])), f"{shape[1]} × {shape[0]}"
            raise InputError(f"{self.table.place(outside[0])}: the box {box} lies outside its image, which is {size}")
        return corners, self.codes[rows]


def read_boxes(path: Path, found: Table, label: str | None = None) -> Boxes:
    """`found` is the table of the images. With no column of labels, every box is a `target`."""
    table = read_table(path)
    if not (form := next((form for form in _FORMS if all(map(table.find, form))), None)):
        forms = listing(", ".join(form) for form in _FORMS)
        raise InputError(f"{table.name}: boxes need the columns {forms}; there are {listing(table.columns, 'and')}")
    values, faults = table.numbers(form)
    if faults:
        row = np.flatnonzero(faults.codes)[0]
        raise InputError(f"{table.place(row)}: {faults.reasons[faults.codes[row] - 1]}")
    low, high = values[:, :2], values[:, 2:] + values[:, :2] * (form is _SIDES)
    if (empty := np.flatnonzero((high <= low).any(axis=1))).size:
        raise InputError(f"{table.place(empty[0])}: the box has no area; its columns are read as {', '.join(form)}")
    if len(table) and values.max() <= 1 and (values % 1).any():
        raise InputError(f"{table.name}: every box is within one pixel; give pixels, not shares of the image")
    corners = np.hstack([np.floor(low), np.ceil(high)]).clip(-(2**31), 2**31).astype(np.int64)
    others = replace(table, cells=table.cells.drop([table.require(name, "boxes") for name in form]))
    column = label or next(filter(table.find, ("label", "class")), None)
    codes, labels = table.labels(column) if column else (np.zeros(len(table), np.intp), (_ONE_LABEL,))
    if not column and len(others.columns) > 1:
        tell(f"{table.name}: every box is a `{_ONE_LABEL}`, as no column is called label; `label=` can name another")
    if (blank := np.flatnonzero(codes < 0)).size:
        raise InputError(f"{table.place(blank[0])}: column `{column}` is empty, so this box has no label")
    return Boxes(table, _owners(others, found), corners, codes, labels)


def _owners(table: Table, found: Table) -> Ints:
    column, matched = match_images(found, table)
    if (absent := matched.is_null().arg_true()).len():
        name = table.text(column)[absent[0]]
        raise InputError(f"{table.place(absent[0])}: {found.name} holds no image that is found by the name `{name}`")
    return matched.cast(pl.Enum(found.text("id"))).to_physical().to_numpy().astype(np.intp)
