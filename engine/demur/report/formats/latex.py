r"""Tables for `\input`, in ASCII wherever pdflatex reads them. They need the `booktabs` package."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from demur.report.table import Cell, Table, blocks
from demur.report.wording import printable

_LINE_WIDTH = 70
"""About as many small characters as fill a line of the `article` class."""
_PADDING = 2
_PAGE_LINES = 40

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_MATHEMATICS = (
    _GREEK
    | {capital: _GREEK[capital.lower()].title() for capital in "ΓΔΘΛΞΠΣΥΦΨΩ"}
    | {"∪": "cup", "∩": "cap", "≤": "leq", "≥": "geq", "×": "times", "∅": "emptyset", "◆": "diamond"}
)
_COMMANDS = (
    {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "`": "textasciigrave"}
    | {"<": "textless", ">": "textgreater", "|": "textbar", "°": "textdegree", "†": "dag", "–": "textendash"}
    | {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L"}
)
_SPELLINGS = (
    {character: rf"\{character}" for character in "&%$#_{}"}
    # After `\\`, a bare `[` or `*` would be read as its argument.
    | {"[": "{[}", "*": "{*}", "-": "-{}", '"': r"\texttt{\char34}"}
    | {character: rf"\{command}{{}}" for character, command in _COMMANDS.items()}
    | {character: rf"\ensuremath{{\{command}}}" for character, command in _MATHEMATICS.items()}
)
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_SPECIAL = re.compile(r"-(?=-)|[^A-Za-z0-9 .,:;=+/()\]'!?@-]")


def escape(text: str) -> str:
    return _SPECIAL.sub(lambda found: _spell(found[0]), unicodedata.normalize("NFC", printable(text)))


def render(table: Table) -> str:
    widths = [
        max([len(title), *(max(len(cell.text + cell.suffix), len(cell.interval)) for cell in cells)]) + _PADDING
        for title, *cells in zip(table.header, *table.lines, strict=True)
    ]
    step = _PAGE_LINES // (2 if any(cell.interval for line in table.lines for cell in line) else 1)
    parts = [
        _tabular(table, table.lines[start : start + step], block)
        for block in blocks(widths, _LINE_WIDTH)
        for start in range(0, len(table.lines), step)
    ]
    title = rf"\textbf{{{escape(table.title)}}}\par\nopagebreak"
    body = "\n\\par\\medskip\n".join([*parts, *map(escape, table.notes)])
    opening = r"\begin{center}\small\setlength{\tabcolsep}{4pt}"
    return "\n".join([r"% Needs \usepackage{booktabs}.", opening, title, body, r"\end{center}", ""])


def _tabular(table: Table, lines: Sequence[Sequence[Cell]], block: list[int]) -> str:
    alignment = "".join("l" if place in table.text_columns else "r" for place in block)
    rows = [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        _row(escape(table.header[n]) for n in block),
        r"\midrule",
    ]
    for cells in ([line[place] for place in block] for line in lines):
        rows.append(_row(escape(cell.text + cell.suffix) for cell in cells))
        if any(cell.interval for cell in cells):
            rows.append(_row(cell.interval and rf"{{\scriptsize {cell.interval}}}" for cell in cells))
    return "\n".join([*rows, r"\bottomrule", r"\end{tabular}"])


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _spell(character: str) -> str:
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(accents) == 1 and accents[0] in _ACCENTS:
        return rf"\{_ACCENTS[accents[0]]}{{{letter}}}"
    # XeLaTeX and LuaLaTeX set the character; pdflatex, which would stop at it, gives its code point.
    return rf"\ifdefined\Umathchar{{}}{character}\else{{[U+{ord(character):04X}]}}\fi{{}}"
