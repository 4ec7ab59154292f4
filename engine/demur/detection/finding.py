"""The boxes that a policy finds in images."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Floats, Ints
from demur.data.images import Images, Pixels, Unusable, map_runs
from demur.data.images.sources import attempt
from demur.detection.merging import merged
from demur.detection.windows import Scanner
from demur.notes import tell

MOST_MERGED = 20_000
"""Only the best windows of an image are kept, so that a policy which takes everything needs no more memory."""

_Result = TypeVar("_Result")


class Best:
    """The highest scores so far, with the item of each. Of equal ones the earlier stay."""

    def __init__(self, most: int, nothing: NDArray[Any]) -> None:
        self.most, self.items, self.scores, self.offered = most, nothing, np.empty(0), 0

    def offer(self, items: NDArray[Any], scores: Floats) -> None:
        self.items, self.scores = np.concatenate([self.items, items]), np.concatenate([self.scores, scores])
        self.offered += len(scores)
        if len(self.scores) > self.most:
            kept = np.argsort(-self.scores, kind="stable")[: self.most]
            self.items, self.scores = self.items[kept], self.scores[kept]


@dataclass(frozen=True)
class Found:
    """The boxes of one image, from the strongest down."""

    corners: Ints
    """Boxes × x1, y1, x2, y2. The second corner is the first pixel past the box."""
    scores: Floats
    windows: Ints
    shape: tuple[int, ...]
    reached: Ints
    """For each step of the policy, the windows that it looked at."""
    crowded: bool

    def with_votes(self, least: float) -> "Found":
        kept = self.scores >= least
        return replace(self, corners=self.corners[kept], scores=self.scores[kept], windows=self.windows[kept])


def find(scanner: Scanner, image: Pixels) -> Found:
    """Every box, however few its votes."""
    best, judges = Best(MOST_MERGED, np.empty((0, 4))), scanner.procedure.judges.values()
    reached = np.zeros(len(judges), np.int64)
    for band, flow in scanner.flows(image):
        rows, scores = scanner.found(flow)
        best.offer(band.boxes(rows), scores)
        reached += [len(flow.seen(judge)) for judge in judges]
    boxes, votes, counts = merged(best.items, best.scores * scanner.weight, scanner.spec.overlap)
    margins = (boxes[:, 2:] - boxes[:, :2]) * scanner.spec.margin
    corners = np.floor(boxes + np.hstack([-margins, margins]) + 0.5 + 1e-6).clip(0, image.shape[1::-1] * 2)
    return Found(corners.astype(np.int64), votes, counts, image.shape[:2], reached, best.offered > MOST_MERGED)


def on_each(images: Images, rows: Ints, work: Callable[[int, Pixels], _Result], title: str) -> list[_Result | Unusable]:
    """Works on some images in threads, and tells of those that cannot be scanned."""

    def on_run(run: Ints) -> list[_Result | Unusable]:
        return [attempt(lambda row: work(row, images.image(row)), row) for row in run.tolist()]

    results = [each for run in map_runs(images, rows, on_run, title) for each in run]
    for row, result in zip(rows.tolist(), results, strict=True):
        if isinstance(result, Unusable):
            tell(f"{images.name(row)}: {result}; this image is not scanned")
    return results


def tell_of_crowds(policy: str, results: list[Found | Unusable]) -> None:
    if crowded := sum(isinstance(each, Found) and each.crowded for each in results):
        tell(f"`{policy}` takes more than {MOST_MERGED:,} windows in {crowded:,} of the images; the best are merged")
