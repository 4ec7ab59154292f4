"""A model that scans, applied to whole images. Its rows are the boxes that it finds."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from demur.arrays import ALL
from demur.data.images import Images, Pixels, Unusable
from demur.data.images.boxes import CORNERS
from demur.data.tables import Table
from demur.detection.drawing import draw
from demur.detection.finding import Found, find, on_each, tell_of_crowds
from demur.detection.windows import Scanner
from demur.files import require_folder
from demur.policy.decisions import FIRST_ANSWER, INVALID, Answer, Decisions, Note
from demur.shipping.on_images import OnPixels, Part
from demur.shipping.on_tiles import file_stems

_AT_ONCE = 32
_COLUMNS = {"id": pl.String(), **dict.fromkeys(CORNERS, pl.Int64()), "score": pl.Float64(), "reason": pl.String()}


class OnScenes(OnPixels):
    takes = "boxes"
    heeds = ("step", "map")

    def parts(self, table: Table, images: Images, rows: range) -> Iterator[Part]:
        scanner, folder = Scanner(self.fitted.procedure, self.fitted.models, self.options.step), self.options.map
        stems, ids = file_stems(table), table.text("id")
        if folder:
            require_folder(folder)

        def scan(row: int, image: Pixels) -> Found:
            found = find(scanner, image).with_votes(scanner.spec.votes)
            if folder:
                draw(image, found, Path(folder, f"{stems[row]}.boxes.png"))
            return found

        for start in rows[::_AT_ONCE]:
            with threadpool_limits(1, "blas"):  # The images have the threads.
                results = on_each(images, np.arange(start, min(start + _AT_ONCE, rows.stop)), scan, "images")
            tell_of_crowds(self.fitted.policy.name, results)
            lines = pl.concat(_lines(ids[row], each) for row, each in enumerate(results, start))
            yield lines.select("id", *CORNERS), self._decisions(lines, scanner.spec.target)

    def _decisions(self, lines: pl.DataFrame, target: str) -> Decisions:
        frame, scores = self.fitted.procedure.setting.frame(), lines["score"].to_numpy()
        answer, note = (
            Answer(frame, frame.singles[frame.index(target)]),
            Note(ALL, None, lines["reason"].gather, scores),
        )
        return Decisions(self.fitted.classes, np.where(np.isnan(scores), INVALID, FIRST_ANSWER), [answer], [note])


def _lines(name: str, found: Found | Unusable) -> pl.DataFrame:
    """One line with no box stands for an image that cannot be scanned."""
    if isinstance(found, Unusable):
        return pl.DataFrame([{"id": name, "reason": str(found)}], _COLUMNS)
    reasons = "windows merged: " + pl.Series(found.windows).cast(pl.String)
    columns = [[name] * len(reasons), *found.corners.T, found.scores, reasons.to_list()]
    return pl.DataFrame(dict(zip(_COLUMNS, columns, strict=True)), _COLUMNS)
