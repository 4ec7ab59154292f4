"""A table's content, apart from any format. All of its text is plain: each format escapes it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Cell(NamedTuple):
    text: str
    share_of: str = ""
    """The rows behind a share, as `(8/100)`."""
    interval: str = ""
    mark: str = ""
    tone: str = ""
    """`good`, `bad`, `hedged` or `refused`, for formats that have colour."""
    heat: float = 0.0

    @property
    def suffix(self) -> str:
        return "".join(f" {part}" for part in (self.share_of, self.mark) if part)


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    lines: Sequence[Sequence[Cell]]
    """The first cell of a line names it."""
    notes: Sequence[str] = ()
    text_columns: frozenset[int] = frozenset({0})
    """The others hold numbers."""


def blocks(widths: Sequence[int], room: int) -> Iterator[list[int]]:
    """Splits columns into runs that fit the room where they can. Each run starts with the names again."""
    run = [0]
    for column in range(1, len(widths)):
        if len(run) > 1 and sum(widths[each] for each in (*run, column)) > room:
            yield run
            run = [0]
        run.append(column)
    yield run
