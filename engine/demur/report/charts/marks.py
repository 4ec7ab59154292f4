"""What a chart is made of, in the units of its axes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from demur.report.charts.axes import Axis

COLOURS = 10
"""As many as `charts.css` defines."""

_CHARACTER, _LINE, _CLEARANCE = 1.5, 5.0, 1.8
"""The room that a label takes, in percent of a chart of usual size."""
_ANCHORS = {"middle": 0.5, "start": 0.0, "end": 1.0}


def colour_class(colour: int) -> str:
    return f"c{colour % COLOURS}"


class Point(NamedTuple):
    x: float
    y: float
    low: float | None = None
    """With `high`, an interval around `y`."""
    high: float | None = None
    tip: str = ""
    label: str = ""
    hollow: bool = False


@dataclass(frozen=True)
class Series:
    """Without a name it is left out of the legend, and without a colour it is grey and dashed."""

    name: str
    colour: int | None
    points: Sequence[Point]
    line: bool = False
    dots: bool = False
    band: bool = False
    whiskers: bool = False

    @property
    def style(self) -> str:
        return "guide" if self.colour is None else colour_class(self.colour)


class Label(NamedTuple):
    text: str
    x: float
    y: float
    anchor: str


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    series: Sequence[Series]

    def path(self, series: Series) -> str:
        return " ".join(f"{self.x.at(point.x):g},{self.y.down(point.y):g}" for point in series.points)

    def outline(self, series: Series) -> str:
        """Along the tops of the intervals, and back along their bottoms."""
        ends = [(x, y) for x, _, _, y, *_ in series.points] + [(x, y) for x, _, y, *_ in series.points[::-1]]
        return " ".join(f"{self.x.at(x):g},{self.y.down(y):g}" for x, y in ends if y is not None)

    def labels(self) -> Iterator[Label]:
        """Each goes beside, below or above its point, wherever it covers no dot and no other label."""
        spots = [(p.label, self.x.at(p.x), self.y.down(p.y)) for each in self.series for p in each.points]
        taken = [(x - 1, x + 1, y) for _, x, y in spots]
        for text, x, y in (spot for spot in spots if spot[0]):
            length = len(text) * _CHARACTER
            sides = [("start", x + _CLEARANCE, 0.0), ("end", x - _CLEARANCE, 0.0)]
            sides += [(anchor, x, drop) for drop in (_LINE + 1, -_LINE - 1) for anchor in _ANCHORS]
            for anchor, across, drop in sides:
                start, down = across - length * _ANCHORS[anchor], y + drop
                covers = any(
                    start < end and begin < start + length and abs(down - at) < _LINE for begin, end, at in taken
                )
                if not covers and 0 <= start <= 100 - length and 0 <= down <= 100 - _LINE / 2:
                    taken.append((start, start + length, down))
                    yield Label(text, round(across, 2), round(down, 2), anchor)
                    break


@dataclass(frozen=True)
class Figure:
    """Charts that share a legend."""

    charts: Sequence[Chart]
    title: str = ""
    notes: Sequence[str] = ()

    @property
    def legend(self) -> dict[str, str]:
        return {series.name: series.style for chart in self.charts for series in chart.series if series.name}
