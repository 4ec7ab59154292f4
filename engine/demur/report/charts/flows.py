"""A cascade as a flow picture: a bar for each level, and a ribbon for the rows that go from one to another."""

from collections import defaultdict
from typing import NamedTuple

from demur.report.content.cascades import level_name
from demur.study.results import REGIONS, Cascade

BAR, _STOREY = 22, 74
"""In pixels. Widths are in percent of the rows that enter the cascade."""


class Box(NamedTuple):
    kind: str
    x: float
    width: float
    y: int
    rows: int


class Ribbon(NamedTuple):
    kind: str
    path: str
    tip: str


class Picture(NamedTuple):
    height: int
    labels: list[tuple[str, int]]
    boxes: list[Box]
    ribbons: list[Ribbon]


def flow(cascade: Cascade) -> Picture:
    """A level lies under the regions that feed it. Positive rows leave on the left."""
    storeys: list[tuple[str, dict[str, int], int | None]] = [
        (level_name(level), dict(zip(REGIONS, map(sum, zip(*level.counts, strict=True)), strict=True)), level.step)
        for level in cascade.levels
    ]
    endings: dict[str, int] = defaultdict(int)
    for passage in (each for each in cascade.passages if isinstance(each.to, str)):
        endings[str(passage.to)] += passage.rows
    storeys += [("in the end", endings, None)] if endings else []
    unit = 100 / max(max(sum(parts.values()) for _, parts, _ in storeys), 1)
    boxes: list[Box] = []
    exits: dict[tuple[int | None, str], list[float]] = {}
    entries: dict[int | str, list[float]] = {}
    for place, (_, parts, step) in enumerate(storeys):
        sources = [exits[each.step, each.region][0] for each in cascade.passages if each.to == step]
        x, y = min([100 - unit * sum(parts.values()), *sources]), place * _STOREY
        entries[step or ""] = [x, y]
        for kind, rows in parts.items():
            boxes += [Box(kind, round(x, 2), round(unit * rows, 2), y, rows)] if rows else []
            exits[step, kind], entries[kind] = [x, y + BAR], [x, y]
            x += unit * rows
    ribbons = []
    for passage in sorted(cascade.passages, key=lambda each: (each.step, each.region)):
        start, end, width = exits[passage.step, passage.region], entries[passage.to], unit * passage.rows
        target = f"step {passage.to}" if isinstance(passage.to, int) else passage.to
        ribbons.append(
            Ribbon(passage.region, _band(start, end, width), f"{passage.rows:,} {passage.region} rows: {target}")
        )
        start[0], end[0] = start[0] + width, end[0] + width
    labels = [(label, place * _STOREY) for place, (label, _, _) in enumerate(storeys)]
    return Picture((len(storeys) - 1) * _STOREY + BAR, labels, boxes, ribbons)


def _band(start: list[float], end: list[float], width: float) -> str:
    (x, top), (to, bottom) = start, end
    middle = (top + bottom) / 2
    down = f"M{x:.2f},{top:g} C{x:.2f},{middle:g} {to:.2f},{middle:g} {to:.2f},{bottom:g}"
    return f"{down} h{width:.2f} C{to + width:.2f},{middle:g} {x + width:.2f},{middle:g} {x + width:.2f},{top:g}Z"
