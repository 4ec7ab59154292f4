"""Things that the user should know about a result that is still sound."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from demur_dsl.errors import DemurWarning

_collected: ContextVar[list[str] | None] = ContextVar("notes", default=None)


def tell(note: str) -> None:
    if (notes := _collected.get()) is None:
        warnings.warn(DemurWarning(note), stacklevel=2)
    else:
        notes.append(note)


@contextmanager
def collecting() -> Iterator[list[str]]:
    """Gathers the notes of this thread alone, which `warnings` cannot do."""
    notes: list[str] = []
    token = _collected.set(notes)
    try:
        yield notes
    finally:
        _collected.reset(token)
