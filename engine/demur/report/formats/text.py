"""Tables as aligned text. One that is too wide goes on in further blocks, so no cell is ever cut."""

import textwrap
from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from demur.report.table import Cell, Table, blocks
from demur.report.wording import printable

_GAP = 2
_STYLES = {"good": "green", "bad": "red", "hedged": "blue", "refused": "yellow", "none": "dim"}

Column = list[Text]
"""The heading, then a line for each cell, or two where intervals go below."""


def paragraph(words: str, width: int, style: str = "") -> list[Text]:
    lines = textwrap.wrap(printable(words), width, break_long_words=False, break_on_hyphens=False)
    return [Text(line, style) for line in lines]


def render(table: Table, width: int) -> list[Text]:
    """Intervals stand beside their values where the whole table then fits, and else below them."""
    columns = _columns(table, stacked=False)
    has_intervals = any(cell.interval for line in table.lines for cell in line)
    if has_intervals and sum(column[0].cell_len + _GAP for column in columns) > width + _GAP:
        columns = _columns(table, stacked=True)
    lines = []
    for block in blocks([column[0].cell_len + _GAP for column in columns], width + _GAP):
        heading, *body = (Text(" " * _GAP).join(parts) for parts in zip(*(columns[n] for n in block), strict=True))
        lines += [Text(), heading, Text("─" * heading.cell_len, "dim"), *(line for line in body if line.plain.strip())]
    for line in lines:
        line.rstrip()
    return lines[1:] + [line for note in table.notes for line in paragraph(note, width, "dim")]


def _columns(table: Table, stacked: bool) -> list[Column]:
    return [
        _column(title, [line[place] for line in table.lines], place in table.text_columns, stacked)
        for place, title in enumerate(table.header)
    ]


def _column(title: str, cells: Sequence[Cell], is_text: bool, stacked: bool) -> Column:
    digits = 0 if is_text else max((cell_len(cell.text) for cell in cells), default=0)
    values = [printable(cell.text).rjust(digits) + cell.suffix for cell in cells]
    widest = max(map(cell_len, values), default=0)
    column = [Text(printable(title), "bold")]
    for cell, value in zip(cells, values, strict=True):
        line, interval = Text(value, _STYLES.get(cell.tone, "")), Text(cell.interval, "dim")
        if stacked:
            column += [line, interval]
        else:
            column.append(Text.assemble(line, " " * (widest - line.cell_len + 1), interval) if interval else line)
    width = max(line.cell_len for line in column)
    # Bare numbers end under the end of their heading; anything longer starts under its start.
    is_bare = not is_text and not any(cell.suffix or cell.interval for cell in cells)
    for line in column:
        (line.pad_left if is_bare else line.pad_right)(width - line.cell_len)
    return column
