"""One element for each row, as codes into a table of the distinct ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from demur.arrays import TIE, Bools, Floats, Ints

_BITS = (1 << np.arange(8, dtype=np.uint8))[:, None]


class Choice(NamedTuple):
    codes: Ints
    table: Sequence[int]
    score: Floats
    tied: Bools

    @staticmethod
    def blank(rows: int, table: Sequence[int]) -> "Choice":
        return Choice(np.empty(rows, np.min_scalar_type(len(table))), table, np.empty(rows), np.empty(rows, bool))


def first_best(scores: Floats) -> tuple[Ints, Floats, Bools]:
    """Of candidates × rows: the first that is within `TIE` of the best, the best score, and whether it had company."""
    best = scores.max(axis=0)
    near = (scores >= best - TIE).view(np.uint8)
    # Bytes and a maximum down the columns are many times quicker than argmax.
    countdown = np.arange(len(scores), 0, -1, dtype=np.min_scalar_type(len(scores)))
    first = len(scores) - (near * countdown[:, None]).max(axis=0)
    return first, best, near.sum(axis=0, dtype=countdown.dtype) > 1


def bitmaps(rows: int, regions: int) -> NDArray[np.uint8]:
    """Room for one element a row, padded to a machine integer where one is wide enough."""
    width = -(-regions // 8)
    return np.zeros((rows, next((size for size in (1, 2, 4, 8) if size >= width), width)), np.uint8)


def pack(holds: Bools, out: NDArray[np.uint8]) -> None:
    """Writes regions × rows into `bitmaps`."""
    if len(holds) > 64:
        out[...] = np.packbits(holds.T, axis=1, bitorder="little")
        return
    for byte, start in enumerate(range(0, len(holds), 8)):
        bits = holds[start : start + 8].view(np.uint8)
        out[:, byte] = (bits * _BITS[: len(bits)]).sum(axis=0, dtype=np.uint8)


def distinct(packed: NDArray[np.uint8]) -> tuple[Ints, list[int]]:
    """The codes and the table of some `bitmaps`."""
    width = packed.shape[1]
    if width > 8:
        table, codes = np.unique(packed.view(f"V{width}")[:, 0], return_inverse=True)
        return codes, [int.from_bytes(element.tobytes(), "little") for element in table]
    elements = packed.view(f"<u{width}")[:, 0]
    if width > 2:
        ordered = np.sort(elements)
        table = np.append(ordered[:-1][ordered[1:] != ordered[:-1]], ordered[-1:])
        return np.searchsorted(table, elements), table.tolist()
    present, places = np.zeros(1 << 8 * width, bool), np.zeros(1 << 8 * width, np.uint16)
    present[elements] = True
    table = np.flatnonzero(present)
    places[table] = np.arange(len(table))
    return places.take(elements), table.tolist()
