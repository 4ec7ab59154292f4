"""What lies between the cells of a file, judged from its first lines."""

import re
from collections import Counter
from typing import NamedTuple

from demur.data.tables.cells import Dialect, split
from demur.data.tables.header import Row
from demur.data.tables.spaced import tabbed

_NUMBER = re.compile(r"[-+]?[\d.,]*\d\.?([eE][-+]?\d+)?")


class Cut(NamedTuple):
    separator: str
    rows: list[Row]
    """Those that are not blank."""
    spans: list[tuple[int, int]]
    """The lines that each row spans."""

    @property
    def fit(self) -> int:
        """The right separator cuts the most rows into one number of cells."""
        return max(Counter(len(row) for row in self.rows if len(row) > 1).values(), default=0 if self.rows else -1)


def cut(sample: bytes, separator: str) -> Cut:
    cells, offsets, _ = split(sample, Dialect(separator))
    rows = {(int(offsets[i]), int(offsets[i + 1])): row for i, row in enumerate(cells.to_list()) if any(row)}
    return Cut(separator, list(rows.values()), list(rows))


def best_cut(sample: bytes) -> Cut:
    """The separator is a space only where no other will do, as names and labels may hold spaces."""
    separators = [each for each in "\t;," if each.encode() in sample] or [","]
    best = max((cut(sample, each) for each in separators), key=lambda tried: tried.fit)
    if b" " not in sample or 4 * best.fit > 3 * len(best.rows):
        return best
    spaced = cut(tabbed(sample), "\t")._replace(separator=" ")
    if spaced.fit <= max(2 * best.fit, len(spaced.rows) / 2):
        return best
    # One column of labels such as `Ripple 45` under a header of one word stays one column.
    numeric = sum(bool(_NUMBER.fullmatch(cell)) for cell in spaced.rows[-1]) > 1
    return spaced if numeric or len(spaced.rows[0]) > 1 else best
