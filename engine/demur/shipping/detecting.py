"""A fitted policy that scans, applied to whole images."""

from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from demur.data.images import Pixels, Unusable
from demur.data.images.boxes import CORNERS
from demur.data.images.opening import open_images
from demur.detection.drawing import draw
from demur.detection.finding import Found, find, on_each, tell_of_crowds
from demur.detection.windows import Scanner
from demur.shipping.fitted import Fitted
from demur_dsl.errors import InputError

_AT_ONCE = 32
_COLUMNS = {
    "file": pl.String(),
    **dict.fromkeys(CORNERS, pl.Int64()),
    "label": pl.String(),
    "score": pl.Float64(),
    "windows": pl.Int64(),
    "reason": pl.String(),
}


def detect_in_batches(
    fitted: Fitted, given: Any, pictures: Path | None = None, progress: Callable[[int], None] | None = None
) -> Iterator[pl.DataFrame]:
    """A line for each box, and one with its reason for an image that cannot be scanned."""
    if not fitted.plan.scan:
        raise InputError("this model finds no boxes; add `scan pyramid for CLASS with window=...` and fit it again")
    scanner, (table, images) = Scanner(fitted.procedure, fitted.models), open_images(given)
    files = table.text("id").to_list()
    paths = _picture_paths(files, pictures) if pictures else None

    def scan(row: int, image: Pixels) -> Found:
        found = find(scanner, image).with_votes(scanner.spec.votes)
        if paths:
            draw(image, found, paths[row])
        return found

    for start in range(0, len(images), _AT_ONCE):
        rows = np.arange(start, min(start + _AT_ONCE, len(images)))
        with threadpool_limits(1, "blas"):  # The images have the threads.
            results = on_each(images, rows, scan, "images")
        tell_of_crowds(fitted.policy.name, results)
        yield pl.concat(_lines(files[row], scanner.spec.target, each) for row, each in enumerate(results, start))
        if progress:
            progress(start + len(rows))


def _lines(file: str, label: str, found: Found | Unusable) -> pl.DataFrame:
    if isinstance(found, Unusable):
        return pl.DataFrame([{"file": file, "reason": str(found)}], _COLUMNS)
    count = len(found.scores)
    columns = [[file] * count, *found.corners.T, [label] * count, found.scores.round(6), found.windows, [None] * count]
    return pl.DataFrame(dict(zip(_COLUMNS, columns, strict=True)), _COLUMNS)


def _picture_paths(files: list[str], folder: Path) -> list[Path]:
    """`photo.boxes.png`, so that no picture replaces its image. Images of one name are told apart by number."""
    stems = pl.Series([PurePosixPath(file).stem for file in files])
    shared = stems.str.to_lowercase().is_duplicated()
    return [folder / f"{stem}{f'.{row}' * shared[row]}.boxes.png" for row, stem in enumerate(stems)]
