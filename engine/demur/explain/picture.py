"""Panels of decision regions as one SVG, with a legend.

A class is a plain colour. An intersection is the mix of its classes' colours, with dots. A union is striped in the
colours of its parts. So the kinds differ in texture too, for readers who cannot tell the colours apart.
"""

from collections.abc import Iterator, Sequence
from html import escape
from textwrap import wrap

from demur.arrays import Floats
from demur.explain.regions import CORNERS, HEIGHT, Kind, Panel
from demur.report.wording import printable

_COLOURS = {
    (0,): "#4a86d4",
    (1,): "#f4c84a",
    (2,): "#e5655a",
    (0, 1): "#35996b",
    (0, 2): "#8556b0",
    (1, 2): "#e8862a",
    (0, 1, 2): "#39404d",
}
_SIDE, _CELL, _MARGIN, _COLUMNS, _LINE = 232, 288, 16, 4, 15
_LETTERS, _CAPTION_LINES = 40, 5
_STYLE = (
    "text{font:13px Inter,system-ui,'Segoe UI',Helvetica,Arial,sans-serif;fill:#1b2430}"
    ".title{font-size:15px;font-weight:600}.note{font-size:12px;fill:#5d6877}"
    ".code{font:11px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace;fill:#5d6877}"
    ".region{stroke:#fff;stroke-width:1.2;stroke-linejoin:round;fill-rule:evenodd}"
)


def picture(panels: Sequence[Panel], ignorance: float) -> str:
    kinds = sorted({kind for each in panels for kind in each.regions}, key=_order)
    columns = min(len(panels), 3 if len(panels) in (5, 6, 9) else _COLUMNS)
    width = max(columns, 2) * _CELL + 2 * _MARGIN
    caption = max(len(_caption(each)) for each in panels) * _LINE
    tall = round(_SIDE * HEIGHT) + caption + 92
    parts = []
    for place, each in enumerate(panels):
        left = (width - columns * _CELL) / 2 + place % columns * _CELL + (_CELL - _SIDE) / 2
        parts += [f'<g transform="translate({left:g} {place // columns * tall + 68})">', *_panel(each, kinds), "</g>"]
    legend, bottom = _legend(kinds, width, -(-len(panels) // columns) * tall + 22)
    note = f"Each point is a mass function: {ignorance:g} on Θ, and more of the rest on a class the nearer its corner."
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 46}" '
        f'viewBox="0 0 {width} {bottom + 46}" role="img"><title>Decision regions</title><style>{_STYLE}</style>',
        f'<defs><clipPath id="simplex"><path d="{_path([CORNERS])}"/></clipPath>',
        *(_pattern(kind, f"k{place}") for place, kind in enumerate(kinds)),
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
    lines = [line for step in steps for line in wrap(step.replace(" with ", " with\xa0"), _LETTERS)]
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


def _pattern(kind: Kind, name: str) -> str:
    if not kind.terms:
        mark = "M2.5 2.5l3 3m0-3l-3 3" if kind.label == "rejected" else "M2 4h4"
        ground = "#dde1e7" if kind.label == "rejected" else "#f7f4ec"
        size, turn, body = 8, 0, f'<path d="M0 0h8v8H0z" fill="{ground}"/><path d="{mark}" stroke="#98a1af"/>'
    else:
        size, turn, body = 6 * len(kind.terms), 45, ""
        for place, term in enumerate(kind.terms):
            body += f'<rect x="{6 * place}" width="7" height="{size}" fill="{_COLOURS[term]}"/>'
            for row in range(len(kind.terms) if len(term) > 1 else 0):
                body += f'<circle cx="{6 * place + 3}" cy="{6 * row + 3}" r="1" fill="#fff" opacity=".8"/>'
    turned = f'patternUnits="userSpaceOnUse" patternTransform="rotate({turn})"'
    return f'<pattern id="{name}" width="{size}" height="{size}" {turned}>{body}</pattern>'


def _legend(kinds: list[Kind], width: int, top: int) -> tuple[list[str], int]:
    """Centred lines of swatches, and where they end."""
    lines: list[list[tuple[int, str, float]]] = [[]]
    for place, kind in enumerate(kinds):
        room = 50 + 6.6 * len(label := _short(kind.label, 76))
        if lines[-1] and sum(each[2] for each in lines[-1]) + room > width - 2 * _MARGIN:
            lines.append([])
        lines[-1].append((place, label, room))
    parts = []
    for number, line in enumerate(lines):
        x, y = (width - sum(each[2] for each in line)) / 2 + 8, top + 26 * number
        for place, label, room in line:
            parts.append(f'<rect x="{x:.0f}" y="{y}" width="26" height="17" rx="3" fill="url(#k{place})"/>')
            parts.append(_text(x + 32, y + 13, label, anchor="start"))
            x += room
    return parts, top + 26 * len(lines) - 8
