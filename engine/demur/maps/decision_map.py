"""The decisions on the tiles of one image."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from demur.arrays import Ints
from demur.data.images import Pixels
from demur.files import atomic, write_csv
from demur.maps.legend import Entry
from demur.maps.patterns import plain_colour

if TYPE_CHECKING:
    from PIL.Image import Image

SUFFIXES = (".labels.png", ".overlay.png", ".legend.csv")


@dataclass(frozen=True, eq=False, repr=False)
class DecisionMap:
    """Where tiles overlap, a pixel takes the decision of the one whose centre is nearest."""

    name: str
    shape: tuple[int, ...]
    size: int
    step: int
    grid: Ints
    """The value of each tile: lines × columns."""
    entries: tuple[Entry, ...]
    backdrop: Pixels

    def __repr__(self) -> str:
        return f"<DecisionMap of {self.name}: {self.grid.shape[1]:,} × {self.grid.shape[0]:,} tiles>"

    def _repr_png_(self) -> bytes | None:
        return self.overlay()._repr_png_()

    @property
    def labels(self) -> Ints:
        """The label raster: a value of the `legend` for each pixel of the image."""
        return self._raster(self.shape)

    @property
    def legend(self) -> pl.DataFrame:
        """The columns `value`, `outcome`, `decision` and `tiles`."""
        return pl.DataFrame(
            {
                "value": range(len(self.entries)),
                "outcome": [entry.outcome for entry in self.entries],
                "decision": [entry.decision for entry in self.entries],
                "tiles": sum(np.bincount(line, minlength=len(self.entries)) for line in self.grid),
            }
        )

    def overlay(self) -> Image:
        """The decisions drawn over the image, with a legend, as a Pillow image."""
        from demur.maps.overlay import overlay, visible

        grey, shares = visible(self.backdrop), self.legend["tiles"].to_numpy() / self.grid.size
        return overlay(grey, self._raster(grey.shape), self.entries, shares)

    def save(self, stem: str | Path) -> None:
        """Writes `STEM.labels.png`, `STEM.overlay.png` and `STEM.legend.csv`."""
        from PIL import Image

        raster = Image.fromarray(self.labels)
        if raster.mode == "L":
            raster.putpalette([level for entry in self.entries for level in plain_colour(entry)])
        labels, picture, legend = (f"{stem}{suffix}" for suffix in SUFFIXES)
        with atomic(labels) as path:
            raster.save(path, "PNG", compress_level=3, **({"bits": 8} if raster.mode == "P" else {}))
        del raster
        with atomic(picture) as path:
            self.overlay().save(path, compress_level=3)
        with atomic(legend) as path, path.open("wb") as file:
            write_csv(self.legend, file)

    def _raster(self, shape: tuple[int, ...]) -> Ints:
        padded = np.pad(self.grid.astype(np.uint8 if len(self.entries) <= 256 else np.uint16), (0, 1))
        down, across = (self._nearest(axis, shape[axis]) for axis in (0, 1))
        return padded.take(across, axis=1).take(down, axis=0)

    def _nearest(self, axis: int, count: int) -> Ints:
        """The tile at each of `count` even places along one side; −1 where there is none."""
        places = (np.arange(count) + 0.5) * self.shape[axis] / count
        tiles = np.rint((places - self.size / 2) / self.step).clip(0, self.grid.shape[axis] - 1).astype(np.intp)
        return np.where(abs(places - tiles * self.step - self.size / 2) <= self.size / 2, tiles, -1)
