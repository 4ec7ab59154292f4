"""Checks what Python callers pass, so that a slip is named and never misread."""

import unicodedata
from collections.abc import Iterable, Mapping, Set
from typing import Any

from demur_dsl.elements import parse_overlap
from demur_dsl.errors import InputError
from demur_dsl.frame import Overlap


def names(given: Any, role: str) -> tuple[str, ...]:
    ordered = isinstance(given, Iterable) and not isinstance(given, str | Set | Mapping)
    items = list(given) if ordered else [None]
    if not items or any(item is None or (isinstance(item, Iterable) and not isinstance(item, str)) for item in items):
        raise InputError(f'`{role}` is a list of names, in order, such as ["A", "B"]; it cannot be {given!r}')
    if "" in (found := tuple(unicodedata.normalize("NFC", str(item)).strip() for item in items)):
        raise InputError(f"`{role}` holds an empty name")
    return found


def overlap_model(given: Any) -> Overlap:
    return given if isinstance(given, Overlap) else parse_overlap(str(given))


def is_hyper(over: Any) -> bool | None:
    """Whether `over` says D^Θ; None if it says nothing."""
    if over is not None and str(over).casefold() not in {"2^θ", "2^theta", "d^θ", "d^theta"}:
        raise InputError(f"`over` is `2^Θ` or `D^Θ`, not `{over}`")
    return None if over is None else not str(over).startswith("2")
