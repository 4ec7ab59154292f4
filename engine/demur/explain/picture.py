"""Panels of decision regions as one SVG, with a legend."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from math import ceil
from textwrap import wrap

from demur.arrays import Floats
from demur.explain.patterns import pattern
from demur.explain.regions import CORNERS, HEIGHT, Kind, Panel
from demur.report.wording import printable

_SIDE, _CELL, _MARGIN, _COLUMNS, _LINE = 232, 288, 16, 4, 15
_LETTERS, _CAPTION_LINES = 40, 5
_STYLE = (
    "text{font:13px Inter,system-ui,'Segoe UI',Helvetica,Arial,sans-serif;fill:#1b2430}"
    ".title{font-size:15px;font-weight:600}.note{font-size:12px;fill:#5d6877}"
    ".code{font:11px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace;fill:#5d6877}"
    ".region{stroke:#fff;stroke-width:1.8;stroke-linejoin:round;fill-rule:evenodd}"
)


def picture(panels: Sequence[Panel], ignorance: float) -> str:
    kinds = sorted({kind for each in panels for kind in each.regions}, key=_order)
    columns = min(len(panels), 3 if len(panels) in (5, 6, 9) else _COLUMNS)
    width = max(columns, 2) * _CELL + 2 * _MARGIN
    caption = max(len(_caption(each)) for each in panels) * _LINE
    tall = round(_SIDE * HEIGHT) + caption + 100
    parts = []
    for place, each in enumerate(panels):
        left = (width - columns * _CELL) / 2 + place % columns * _CELL + (_CELL - _SIDE) / 2
        parts += [f'<g transform="translate({left:g} {place // columns * tall + 68})">', *_panel(each, kinds), "</g>"]
    legend, bottom = _legend(kinds, width, -(-len(panels) // columns) * tall + 12)
    note = f"Each point is a mass function: {ignorance:g} on Θ, and more of the rest on a class the nearer its corner."
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 46}" '
        f'viewBox="0 0 {width} {bottom + 46}" role="img"><title>Decision regions</title><style>{_STYLE}</style>',
        f'<defs><clipPath id="simplex"><path d="{_path([CORNERS])}"/></clipPath>',
        *(pattern(kind, f"k{place}") for place, kind in enumerate(kinds)),
        '</defs><rect width="100%" height="100%" rx="10" fill="#fff"/>',
        *parts,
        *legend,
        _text(width / 2, bottom + 28, note, "note"),
        "</svg>\n",
    ])  # fmt: skip


def _order(kind: Kind) -> tuple[object, ...]:
    return not kind.terms, len(kind.terms), sum(map(len, kind.terms)), kind.terms, kind.label


def _text(x: float, y: float, text: str, style: str = "name", anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" class="{style}" text-anchor="{anchor}">{escape(printable(text))}</text>'


def _path(outlines: Sequence[Floats]) -> str:
    return "".join("M" + "L".join(f"{x * _SIDE:.1f} {y * _SIDE:.1f}" for x, y in each) + "Z" for each in outlines)


def _caption(panel: Panel) -> list[str]:
    steps = [step if place == 0 else f"then {step}" for place, step in enumerate(panel.steps)]
    parts = (step.replace(" with ", "\nwith ", len(step) > _LETTERS).split("\n") for step in steps)
    lines = [line for step in parts for part in step for line in wrap(part, _LETTERS)]
    return lines if len(lines) <= _CAPTION_LINES else [*lines[: _CAPTION_LINES - 1], "…"]


def _panel(panel: Panel, kinds: list[Kind]) -> Iterator[str]:
    yield _text(_SIDE / 2, -36, "" if panel.title == "policy" else _short(panel.title, 32), "title")
    yield '<g clip-path="url(#simplex)">'
    for kind, outlines in panel.regions.items():
        yield f'<path class="region" fill="url(#k{kinds.index(kind)})" d="{_path(outlines)}"/>'
    yield f'</g><path d="{_path([CORNERS])}" fill="none" stroke="#1b2430" stroke-opacity=".55"/>'
    base, (top, left, right) = _SIDE * HEIGHT, (_short(name, 16) for name in panel.classes)
    yield _text(_SIDE / 2, -8, top)
    yield _text(-6, base + 17, left, anchor="start")
    yield _text(_SIDE + 6, base + 17, right, anchor="end")
    for place, line in enumerate(_caption(panel)):
        yield _text(_SIDE / 2, base + 40 + place * _LINE, line, "code")


def _short(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1] + "…"


def _legend(kinds: list[Kind], width: int, top: int) -> tuple[list[str], int]:
    """Swatches on a grid, with decisions of one form on one line, and where they end."""
    unit, parts, column = _CELL // 2, [], 0
    for _, group in groupby(kinds, lambda kind: _order(kind)[:3]):
        labels = {kinds.index(kind): _short(kind.label, 76) for kind in group}
        span = ceil((40 + 6.4 * max(map(len, labels.values()))) / unit)
        for count, (place, label) in enumerate(labels.items()):
            if column and column + span * (1 if count else len(labels)) > width // unit:
                column, top = 0, top + 24
            x, column = _MARGIN + 22 + column * unit, column + span
            parts.append(f'<rect x="{x}" y="{top}" width="26" height="17" rx="3" fill="url(#k{place})"/>')
            parts.append(_text(x + 32, top + 13, label, anchor="start"))
    return parts, top + 18
