"""Which of a file's first rows is its header, if any is."""

import re
from collections.abc import Sequence
from statistics import multimode

from demur.data.tables.numbers import MISSING

Row = list[str]

_NUMBER = re.compile(r"[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?\s*%?")
_WHOLE = re.compile(r"[-+]?\d+([.,]0+)?")
_SHARE = re.compile(r"0?[.,]\d+|0|1([.,]0+)?|[\d.,]+([eE]-\d+|\s*%)")
_USUAL_NAMES = {"id", "index", "label", "class", "target", "truth", "name", "act"}


def count_titles(rows: Sequence[Row]) -> int:
    """How many rows stand above the table: titles and notes, which fill fewer cells than its rows do."""
    # pandas leaves the first name empty.
    filled = [len(row) if all(row[1:]) else sum(map(bool, row)) for row in rows]
    width = max(multimode(filled))
    is_note = [row[0].startswith("# ") for row in rows]
    full = next((i for i in range(len(rows)) if filled[i] >= width and not is_note[i]), 0)
    wide = [i for i in range(full) if filled[i] > 1 or not _is_wordy(rows[i])]
    above_numbers = not all(map(_is_wordy, rows[full:])) and all(map(_is_given, filter(None, rows[full])))
    if _is_wordy(rows[full]) and (not wide or above_numbers):
        return full + _is_second_header(rows[full + 1 :])
    # The header itself is short of a name, as above row names.
    topmost = min(wide, default=max(full - (width == 2), 0))
    return max((i for i in wide if _is_wordy(rows[i])), key=filled.__getitem__, default=topmost)


def _is_second_header(rows: Sequence[Row]) -> bool:
    """Under the names of groups of columns: a row of words in which a usual name stands above numbers."""
    if len(rows) < 2 or not _is_wordy(rows[0]):
        return False
    named = [i for i, cell in enumerate(rows[0]) if cell.lower() in {*_USUAL_NAMES, "score"}]
    return any(all(i < len(row) and _NUMBER.fullmatch(row[i]) for row in rows[1:]) for i in named)


def has_row_names(header: Row, below: Sequence[Row], quoted: bool) -> bool:
    """Whether the header is one cell short because each row starts with its name, as R writes it."""
    if not below or max(multimode(map(len, below))) != len(header) + 1 or not any(row[-1] for row in below):
        return False
    names = [row[0] for row in below]
    counted = names in ([str(i + start) for i in range(len(names))] for start in (0, 1))
    unquoted = len(names) > 1 and ((counted and len(header) > 1) or _is_wordy(names))
    return len(set(names)) == len(names) and (quoted or unquoted)


def is_header(first: Row, below: Sequence[Row]) -> bool | None:
    """Whether the first row names the columns. None where it could as well be data."""
    others = [row for row in below if row != first]
    columns = [(cell, [row[i] for row in others if i < len(row) and _is_given(row[i])]) for i, cell in enumerate(first)]
    words = [(cell, under) for cell, under in columns if _is_given(cell) and not _NUMBER.fullmatch(cell)]
    numbers = [(cell, under) for cell, under in columns if _NUMBER.fullmatch(cell)]
    recurring = sum(cell in under for cell, under in words)
    if not numbers:
        return not (recurring == len(words) > 1)
    if any(cell.lower() in _USUAL_NAMES or (under and all(map(_NUMBER.fullmatch, under))) for cell, under in words):
        return None if recurring else True
    if recurring or not all(_WHOLE.fullmatch(cell) for cell, _ in numbers):
        return False
    return _are_names([cell for cell, _ in numbers], [under for _, under in numbers], unnamed_first=not first[0])


def _are_names(cells: Row, columns: Sequence[Row], unnamed_first: bool) -> bool | None:
    """Whether whole numbers are names: of classes above their probabilities, or of columns that pandas counted."""
    values = [float(cell.replace(",", ".")) for cell in cells]
    plain = all(cell.lstrip("+-").isdigit() for cell in cells)
    counted = values == [values[0] + i for i in range(len(values))] and values[0] in (0, 1)
    if plain and (cells[:3] == ["0", "1", "2"] or unnamed_first):
        # One repeat is a column of labels joined to the others, and is refused as a duplicate name.
        return True if len(set(values)) >= len(values) - 1 else None
    if len(set(values)) < len(values):
        return False
    fractional = all(not all(map(_WHOLE.fullmatch, under)) for under in columns)
    shares = all(_SHARE.fullmatch(cell) for under in columns for cell in under)
    if (shares and not set(values) <= {0, 1}) or (plain and fractional and (shares or counted)):
        return True
    return None if fractional or (counted and len(values) > 1) else False


def _is_given(cell: str) -> bool:
    return cell.lower() not in MISSING


def _is_wordy(row: Row) -> bool:
    return not any(map(_NUMBER.fullmatch, row))
