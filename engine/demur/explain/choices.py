"""The candidates that a step can answer with."""

from itertools import groupby
from math import comb

from demur.belief.candidates import candidates
from demur.belief.search import Search
from demur.explain.words import counted, some, spoken
from demur_dsl.errors import TooLargeError
from demur_dsl.frame import Frame

_MOST_REGIONS = 31
"""All of a free D^Θ for five classes. Beyond it, listing the elements only to count them takes too long."""
_MOST_SIZES = 8


def count(search: Search) -> int | None:
    """None if there are too many to count."""
    frame = search.frame
    if frame.exclusive:
        return sum(comb(frame.size, size) for size in range(search.low, search.high + 1))
    try:
        return len(candidates(frame, search.low, search.high)) if frame.size <= _MOST_REGIONS else None
    except TooLargeError:
        return None


def describe(search: Search) -> list[str]:
    frame, total = search.frame, count(search)
    if frame.exclusive and search.high == 1:
        return [f"It can answer: {some(frame.classes, 12)}."]
    unit = "the classes that it names"
    if not frame.exclusive:
        unit = f"the cells that it covers in the Venn diagram of the classes, which has {frame.size:,}"
    sizes = f"{search.low:,}" + (f" to {search.high:,}" if search.high > search.low else "")
    many = "too many candidates to list" if total is None else counted(total, "candidate")
    lines = [f"An answer's size (`specificity`) counts {unit}. With size {sizes} there are {many}:"]
    if total is None:
        return [*lines, *_landmarks(search)]
    groups = _unions(search) if frame.exclusive else _listed(search)
    shown = [f"  size {size}: {text}" for size, text in groups[:_MOST_SIZES]]
    if len(groups) > _MOST_SIZES:
        shown += [f"  and so on, up to size {groups[-1][0]}", *([] if frame.exclusive else _landmarks(search))]
    return [*lines, *shown]


def _examples(frame: Frame, first: list[int], total: int) -> str:
    texts = [spoken(frame, element) for element in first[: 4 if len(frame.classes) <= 4 else 2]]
    return "; ".join(texts) + (f"; and {total - len(texts):,} more" if total > len(texts) else "")


def _listed(search: Search) -> list[tuple[int, str]]:
    by_size = groupby(candidates(search.frame, search.low, search.high), int.bit_count)
    return [(size, _examples(search.frame, group := list(elements), len(group))) for size, elements in by_size]


def _unions(search: Search) -> list[tuple[int, str]]:
    frame = search.frame
    if frame.size <= 10:
        return _listed(search)
    sizes = range(search.low, search.high + 1)
    return [(size, f"any {counted(size, 'class')} of the {frame.size}") for size in sizes]


def _landmarks(search: Search) -> list[str]:
    """Where the familiar answers stand, when the list is too long to show them."""
    frame = search.frame
    first, second = frame.singles[:2]
    return [
        f"  {spoken(frame, element)} has size {element.bit_count():,}, and is "
        + ("a candidate" if search.low <= element.bit_count() <= search.high else "no candidate")
        for element in (first & second, first, first | second)
        if element
    ]
