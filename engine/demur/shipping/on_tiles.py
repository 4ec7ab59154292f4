"""A model of tiles, applied to images of any size a strip at a time."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import polars as pl

from demur.arrays import Ints
from demur.data.dataset import Dataset
from demur.data.images import Images, Unusable
from demur.data.images.boxes import CORNERS
from demur.data.images.patches import Patches, grid, starts
from demur.data.images.sources import attempt
from demur.data.tables import Table
from demur.files import require_folder
from demur.maps import DecisionMap
from demur.maps.legend import Legend
from demur.shipping.fitted import Fitted
from demur.shipping.on_images import ImageDecisions, OnPixels, Part
from demur.shipping.ways import Options

_STRIP_TILES = 1 << 14


class OnTiles(OnPixels):
    takes = "tiles"
    heeds = ("step", "map")

    def __init__(self, fitted: Fitted, options: Options) -> None:
        super().__init__(fitted, options)
        assert fitted.plan.cut
        self.size, self.step = fitted.plan.cut.size, options.step or fitted.plan.cut.stride
        self._kept: list[DecisionMap] | None = None
        if options.map:
            require_folder(options.map)

    def apply(self, given: Any) -> ImageDecisions:
        self._kept = []
        return replace(super().apply(given), maps=self._kept)

    def parts(self, table: Table, images: Images, rows: range) -> Iterator[Part]:
        ids, corner = table.text("id"), np.zeros(1, np.intp)
        for row in rows:
            first, line = Patches(images, corner + row, corner, corner, self.size), table.slice(row, row + 1)
            if isinstance(image := attempt(first.owner, 0), Unusable):
                yield self._decide(line, first)  # One invalid row stands for the image.
                continue
            values = yield from self._strips(line, first, image.shape, legend := Legend(self.fitted.classes))
            if self.options.map or self._kept is not None:
                from demur.maps.overlay import backdrop

                entries, shape = tuple(legend.entries), image.shape[:2]
                found = DecisionMap(ids[row], shape, self.size, self.step, values, entries, backdrop(image))
                del image, first  # The raster is as large.
                if self.options.map:
                    found.save(self.options.map / file_stems(table)[row])
                if self._kept is not None:
                    self._kept.append(found)

    def _strips(
        self, line: Table, first: Patches, shape: tuple[int, ...], legend: Legend
    ) -> Generator[Part, None, Ints]:
        """Gives back the value of each tile in the legend."""
        down, across = (starts(side, self.size, self.step) for side in shape[:2])
        values, height = np.zeros((len(down), len(across)), np.uint16), max(_STRIP_TILES // len(across), 1)
        for start in range(0, len(down), height):
            about, decisions = self._decide(line, first.moved(*grid(down[start : start + height], across)))
            values[start : start + height] = legend.values(decisions).reshape(-1, len(across))
            yield about, decisions
        return values

    def _decide(self, line: Table, tiles: Patches) -> Part:
        table = replace(line, cells=line.cells[np.zeros(len(tiles), np.intp)], lines=None)
        corners = (tiles.lefts, tiles.tops, tiles.lefts + self.size, tiles.tops + self.size)
        about = pl.DataFrame({"id": table.cells["id"], **dict(zip(CORNERS, corners, strict=True))})
        return about, self.fitted.decide(Dataset(table, images=tiles).everything())


@lru_cache(1)
def file_stems(table: Table) -> list[str]:
    """A name for what is written of each image: its own, with a number where two would be the same."""
    stems, taken = [], set()
    for name in (PurePosixPath(each).stem[:100].lstrip(".") or "image" for each in table.text("id")):
        stem, number = name, 1
        while stem.casefold() in taken:
            stem = f"{name}-{(number := number + 1)}"
        taken.add(stem.casefold())
        stems.append(stem)
    return stems
