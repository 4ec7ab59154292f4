"""Checks the masses and the names that a user hands over."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from demur.arrays import Floats, blocks
from demur.faults import Faults
from demur.notes import tell
from demur_dsl.elements import parse_element
from demur_dsl.errors import InputError, TooLargeError
from demur_dsl.frame import EVERYTHING, EXCLUSIVE, MASS_SLACK, NOTHING, Frame, Overlap

MAX_GIVEN_CLASSES = 30_000
"""The place of a class must fit in 16 bits."""
WIDE = 64
"""With more focal elements than this a row's masses lie side by side in memory, as the dense transforms need."""
_ROUNDING = 1e-9


def classes_named(focal: Iterable[str]) -> tuple[str, ...]:
    """The classes that some elements name, in the order in which they first stand alone, and then appear."""
    elements = sorted(map(parse_element, focal), key=lambda terms: sum(map(len, terms)) > 1)
    names = (name for terms in elements for term in terms for name in term)
    found = dict.fromkeys(names)
    if "empty" in map(str.casefold, found):
        tell("`empty` is read as ∅, the mass of conflict; if it is a class, list the classes")
    greek = {"theta"} if found.keys() & {"alpha", "beta", "gamma", "delta"} else set()
    return tuple(name for name in found if name in greek or name.casefold() not in EVERYTHING | NOTHING)


@lru_cache(maxsize=1024)
def read_focal(focal: tuple[str, ...], classes: tuple[str, ...], overlap: Overlap) -> tuple[Frame, tuple[int, ...]]:
    """The model that some masses were made on, which is D^Θ only if they name an intersection, and their elements."""
    if len(classes) < 2 or len(set(classes)) < len(classes):
        raise InputError(f"masses need two or more different classes, and these have {list(classes)}")
    if len(classes) > MAX_GIVEN_CLASSES:
        raise TooLargeError(f"these masses have {len(classes):,} classes, and the limit is {MAX_GIVEN_CLASSES:,}")
    known = frozenset(classes)
    written = [parse_element(text, known) for text in focal]
    frame = Frame.of(classes, overlap if any(len(term) > 1 for terms in written for term in terms) else EXCLUSIVE)
    first_names: dict[int, str] = {}
    for text, terms in zip(focal, written, strict=True):
        if (element := frame.element(terms)) in first_names:
            raise InputError(f"`{first_names[element]}` and `{text}` are the same element; keep one of them")
        if not element and len(terms[0]) > 1:
            raise InputError(f"`{text}` is empty, since `overlap` does not let these classes occur together")
        first_names[element] = text
    return frame, tuple(first_names)


def read_values(values: Any, focal: Sequence[str]) -> tuple[Floats, Faults | None]:
    """Focal × rows, each row summing to 1. A row that is no mass function is faulty, and holds a stand-in."""
    try:
        table = np.atleast_2d(_as_floats(values, focal))
    except (TypeError, ValueError) as error:
        raise InputError(f"masses must be a table of numbers: {error}") from None
    if table.ndim != 2 or table.shape[1] != len(focal):
        raise InputError(f"masses must be rows × {len(focal)} focal elements, and these have the shape {table.shape}")
    weights = np.empty(table.shape[::-1], order="F" if len(focal) > WIDE else "C")
    codes = None
    with np.errstate(all="ignore"):
        for rows in blocks(len(table), len(focal)):
            block = weights[:, rows]
            block[...] = table[rows].T
            totals = block.sum(axis=0)
            if not (block.min() >= 0 and abs(totals - 1).max() <= MASS_SLACK):
                codes = np.zeros(len(table), np.int32) if codes is None else codes
                problems = [~np.isfinite(totals), block.min(axis=0) < -_ROUNDING, abs(totals - 1) > MASS_SLACK]
                codes[rows] = np.select(problems, [1, 2, 3])
                block[...] = np.where(codes[rows] > 0, 1, np.maximum(block, 0))
                totals = block.sum(axis=0)
            block /= totals
    reasons = ("a mass is missing or infinite", "a mass is negative", "the masses do not sum to 1")
    return weights, Faults(codes, reasons) if codes is not None and codes.any() else None


def _as_floats(values: Any, focal: Sequence[str]) -> Floats:
    """A data frame's columns bind by name where they have the names."""
    columns = {str(column): column for column in getattr(values, "columns", ())}
    if all(isinstance(column, str) for column in columns.values()) and columns.keys() >= set(focal):
        values = values[[columns[name] for name in focal]]
    if hasattr(values, "iloc"):
        values = values.to_numpy(np.float64, na_value=np.nan)
    if np.iscomplexobj(table := np.asarray(values)):
        raise TypeError("these are complex")
    return np.asarray(table, np.float64)
