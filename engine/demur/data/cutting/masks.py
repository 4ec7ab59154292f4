"""The label of every pixel of an image, from a mask file or painted from its boxes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.data.images import Unusable
from demur.data.images.boxes import read_boxes
from demur.data.images.decoding import decode
from demur.data.images.opening import open_images
from demur.data.labelled import BACKGROUND, existing
from demur.data.tables import Table
from demur_dsl.errors import InputError, listing
from demur_dsl.operators.data import Images

MAX_LABELS = 62

Painter = Callable[[int, tuple[int, ...]], tuple[NDArray[np.uint8], list[str]]]
"""From an image's row and shape to a code for each pixel, and the label of each code."""


def painter(loader: Images, found: Table, folder: Path) -> Painter:
    return (_from_masks if loader.masks else _from_boxes)(loader, found, folder)


def _from_boxes(loader: Images, found: Table, folder: Path) -> Painter:
    boxes = read_boxes(existing(loader, "boxes", folder), found, loader.label)

    def paint(row: int, shape: tuple[int, ...]) -> tuple[NDArray[np.uint8], list[str]]:
        corners, codes = boxes.within(row, shape)
        present, codes = np.unique(codes, return_inverse=True)
        _require_few(len(present) + 1, f"{boxes.table.name}: the image `{found.text('id')[row]}`")
        mask = np.zeros(shape, np.uint8)
        # The largest first, so that a box within another stays in sight.
        for box in np.argsort(-(corners[:, 2:] - corners[:, :2]).prod(axis=1), kind="stable"):
            left, top, right, bottom = corners[box]
            mask[top:bottom, left:right] = codes[box] + 1
        return mask, [BACKGROUND, *(boxes.labels[code] for code in present)]

    return paint


def _from_masks(loader: Images, found: Table, folder: Path) -> Painter:
    if not (home := existing(loader, "masks", folder)).is_dir():
        raise InputError(f"{home}: masks are files in a folder, each with the name of its image")
    files = {str(Path(name).with_suffix("")): home / name for name in open_images(home)[0].text("id")}
    legend, ids = {value.lower(): label for value, label in loader.legend}, found.text("id")

    def paint(row: int, shape: tuple[int, ...]) -> tuple[NDArray[np.uint8], list[str]]:
        if not (path := files.get(str(Path(ids[row]).with_suffix("")))):
            raise InputError(f"{home}: there is no mask for `{ids[row]}`; it takes the image's name, with any suffix")
        mask, values = _read(path)
        if mask.shape != shape:
            sizes = f"{mask.shape[1]} × {mask.shape[0]}, and its image is {shape[1]} × {shape[0]}"
            raise InputError(f"{path}: the mask is {sizes}")
        if legend and (strangers := [value for value in values if value not in legend]):
            hint = "name it there; a label that is no class is left out"
            raise InputError(f"{path}: `legend` gives no label to the value {listing(strangers, 'or', 5)}; {hint}")
        return mask, [legend.get(value, value) for value in values]

    return paint


def _read(path: Path) -> tuple[NDArray[np.uint8], list[str]]:
    """A value is a grey level, an index of a palette, or a colour such as `#ff8000`."""
    try:
        pixels: NDArray[Any] = decode(path, indices=True)
    except Unusable as fault:
        raise InputError(f"{path}: {fault}") from None
    coloured = pixels.ndim == 3
    if coloured:
        pixels = pixels @ np.array([1 << 16, 1 << 8, 1], np.uint32)
    present = np.zeros(int(pixels.max()) + 1, bool)
    present[pixels] = True
    values = np.flatnonzero(present)
    _require_few(len(values), f"{path}: the mask")
    code_of = np.zeros(len(present), np.uint8)
    code_of[values] = np.arange(len(values))
    names = [
        f"#{value:06x}" if coloured and value % 0x010101 else str(value & 255 if coloured else value)
        for value in values
    ]
    return code_of[pixels], names


def _require_few(count: int, what: str) -> None:
    if count > MAX_LABELS:
        raise InputError(f"{what} holds {count:,} labels, and the limit is {MAX_LABELS}; was it blurred, or a JPEG?")
