"""A model of whole images, applied a batch at a time. An image is read only by the steps that it reaches."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from demur.arrays import ALL
from demur.cluster import Cluster
from demur.data.dataset import Dataset, Sample
from demur.data.images import Images
from demur.data.images.array_files import ARRAY_SUFFIXES
from demur.data.images.opening import open_images
from demur.data.tables import Table
from demur.policy.decisions import FIRST_ANSWER, Answer, Decisions, Note
from demur.shipping.ways import Way
from demur_dsl.errors import InputError

if TYPE_CHECKING:
    from demur.maps import DecisionMap

Part = tuple[pl.DataFrame, Decisions]
"""Some decisions, and the columns that say what each is about."""

_RUNS_A_BATCH, _RUNS_A_TASK, _MOST_ROWS = 64, 4, 1 << 14
_TABLE_SUFFIXES = (".csv", ".tsv", ".arff", ".xlsx", ".parquet")


@dataclass(eq=False, repr=False)
class ImageDecisions(Decisions):
    """`to_frame()` has the `id` of each row's image too, and the corners of a tile."""

    about: pl.DataFrame = field(default_factory=pl.DataFrame)
    maps: list[DecisionMap] = field(default_factory=list)
    """From a model of tiles: one for each image that could be read and holds a tile."""

    def to_frame(self) -> pl.DataFrame:
        return super().to_frame().select("row", *self.about, pl.exclude("row"))


class OnPixels(Way):
    """What the ways of applying a model to images share."""

    @abstractmethod
    def parts(self, table: Table, images: Images, rows: range) -> Iterator[Part]: ...

    def apply(self, given: Any) -> ImageDecisions:
        table, images = self.open(given)
        return _joined(self.parts(table, images, range(len(images))))

    def frames(self, paths: Sequence[str], cluster: Cluster | None) -> Iterator[pl.DataFrame]:
        table, images = self.open(paths[0] if len(paths) == 1 else paths)
        rows, size = range(len(images)), self.images_a_task(images)

        def decided(some: range) -> Iterator[pl.DataFrame]:
            for about, decisions in self.parts(table, images, some):
                yield decisions.to_frame().select("row", *about, pl.exclude("row"))

        if cluster is None:
            return decided(rows)
        shares = (rows[start : start + size] for start in rows[::size])
        return chain.from_iterable(cluster.map(lambda some: list(decided(some)), shares))

    def images_a_task(self, images: Images) -> int:
        return 1

    def open(self, given: Any) -> tuple[Table, Images]:
        named = [given] if isinstance(given, str | PathLike) else given if isinstance(given, list | tuple) else []
        for path in (Path(each) for each in named if isinstance(each, str | PathLike)):
            if str(path) == "-" or path.suffix.lower() in _TABLE_SUFFIXES:
                raise InputError(f"{path}: this model decides on images; give a folder, image files or an array file")
            if path.suffix.lower() in ARRAY_SUFFIXES and not isinstance(given, str | PathLike):
                raise InputError(f"{path}: an array file stands alone; apply the model to each in turn")
        if hasattr(given, "columns") or isinstance(given, dict):
            raise InputError("this model decides on images, and this is a table; give a folder, files or an array")
        one = isinstance(given, np.ndarray) and (given.ndim == 2 or (given.ndim == 3 and given.shape[2] <= 4))
        table, images = open_images([given] if one or hasattr(given, "getbands") else given)
        return self.fitted.bind(table), images


class OnImages(OnPixels):
    takes = "whole images"

    def parts(self, table: Table, images: Images, rows: range) -> Iterator[Part]:
        ids, size = table.cells.select("id"), min(_RUNS_A_BATCH * images.run_length, _MOST_ROWS)
        for start in rows[::size]:
            batch = np.arange(start, min(start + size, rows.stop))
            # A dataset for each batch, so that its features are let go.
            yield ids[batch], self.fitted.decide(Sample(Dataset(table, images=images), batch))

    def images_a_task(self, images: Images) -> int:
        return _RUNS_A_TASK * images.run_length


def _joined(parts: Iterable[Part]) -> ImageDecisions:
    answers: dict[Answer, int] = {}
    abouts, fates, frames = [], [], []
    for about, decisions in parts:
        places = [FIRST_ANSWER + answers.setdefault(answer, len(answers)) for answer in decisions.answers]
        fates.append(np.array([*range(FIRST_ANSWER), *places])[decisions.fates])
        abouts.append(about)
        frames.append(decisions.to_frame().select("score", pl.col("reason").cast(pl.String)))
    frame = pl.concat(frames)
    note = Note(ALL, None, frame["reason"].gather, frame["score"].to_numpy())
    return ImageDecisions(decisions.classes, np.concatenate(fates), list(answers), [note], about=pl.concat(abouts))
