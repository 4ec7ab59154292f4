"""Tables in GitHub's Markdown."""

import re
from collections.abc import Iterable

from demur.report.table import Table
from demur.report.wording import printable

# An underscore between letters or digits starts no emphasis, so `set_size` can stay as it is.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def render(table: Table) -> str:
    rule = (":--" if place in table.text_columns else "--:" for place in range(len(table.header)))
    lines = [_line(map(escape, table.header)), _line(rule)]
    lines += [
        _line(f"{escape(cell.text + cell.suffix)} {cell.interval}".strip() for cell in line) for line in table.lines
    ]
    return "\n\n".join([f"### {escape(table.title)}", "\n".join(lines), *map(escape, table.notes)]) + "\n"


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
