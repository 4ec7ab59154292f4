"""How numbers and names read, wherever they are shown."""

import re
from collections.abc import Sequence

from demur_dsl.metrics import METRICS, THRESHOLD_FREE, VERIFICATION

UNDEFINED = "–"

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spells out the characters that would move the cursor, end the line or turn it round."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def is_percentage(metric: str) -> bool:
    """Areas under curves are customarily plain numbers."""
    return METRICS[metric].is_share and metric not in THRESHOLD_FREE


def percent(share: float, least: int = 1) -> str:
    """The `least` decimals, or as many as keep a share that is neither none nor all from reading so."""
    gap = min(abs(share), abs(1 - share)) * 100
    decimals = next((places for places in range(least, 7) if round(gap, places)), least)
    return f"{share:.{decimals}%}"


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:#.3g}" if value else "0"


def figure(metric: str, value: float | None) -> str:
    decimals = 2 if metric in VERIFICATION else 1
    return UNDEFINED if value is None else percent(value, decimals) if is_percentage(metric) else number(value)


def gap(metric: str, value: float | None) -> str:
    """A difference; that of two percentages is in points."""
    return ("+" if value and value > 0 else "") + figure(metric, value).removesuffix("%")


def bounds(low: str, high: str) -> str:
    return "" if UNDEFINED in (low, high) or low == high else f"[{low.removesuffix('%')}, {high.removesuffix('%')}]"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def extent(texts: Sequence[str]) -> str:
    """From values in ascending order."""
    return " to ".join(dict.fromkeys([texts[0], texts[-1]])) if texts else UNDEFINED


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def joined(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
