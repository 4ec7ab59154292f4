"""Axes place values in percent of a chart's side, so that a chart fits any width and its text keeps its size."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_MARGIN = 0.04
_STEPS = 5
_LEVEL_CHARACTERS = 36
"""Tick labels that are longer than this between them are slanted."""


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]
    is_logarithmic: bool = False

    def at(self, value: float) -> float:
        scale = math.log if self.is_logarithmic else float
        share = (scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low))
        return round(100 * (_MARGIN + share * (1 - 2 * _MARGIN)), 2)

    def down(self, value: float) -> float:
        """From the top, as SVG counts."""
        return round(100 - self.at(value), 2)

    @property
    def longest_label(self) -> int:
        return max((len(label) for _, label in self.ticks), default=0)

    @property
    def is_crowded(self) -> bool:
        return self.longest_label * len(self.ticks) > _LEVEL_CHARACTERS


def linear(title: str, values: Iterable[float | None], percent: bool = False, steps: int = _STEPS) -> Axis:
    """Spans the values, with ticks at about `steps` round numbers."""
    defined = [value for value in values if value is not None] or [0.0]
    low, high = min(defined), max(defined)
    if high - low <= 1e-9 * abs(high):
        pad = abs(high) / 20 or 0.01
        low, high = (low - pad if low else 0), (min(high + pad, 1) if percent else high + pad)
    power = 10.0 ** math.floor(math.log10((high - low) / steps))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * (steps + 0.5) >= high - low)
    # The margins have room for a tick just beyond the values.
    slack = (high - low) * _MARGIN
    places = [step * n for n in range(math.ceil((low - slack) / step), math.floor((high + slack) / step) + 1)]
    return Axis(title, low, high, _ticks(places, percent))


def logarithmic(title: str, values: Sequence[float], percent: bool = False) -> Axis:
    low, high = min(values), max(values)
    powers = range(math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9) + 1)
    return Axis(title, low, high, _ticks([10.0**n for n in powers[:: len(powers) // 7 + 1]], percent), True)


def categorical(title: str, labels: Sequence[str]) -> Axis:
    """The first label is at 0, the next at 1, and so on."""
    return Axis(title, -0.5, len(labels) - 0.5, list(enumerate(labels)))


def _ticks(places: Sequence[float], percent: bool) -> list[tuple[float, str]]:
    return [(at, f"{at * 100:.10g}%" if percent else f"{at:,.10g}") for at in places]
