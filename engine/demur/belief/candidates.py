"""Lists of elements, for the searches that have no shortcut."""

from functools import lru_cache
from math import comb

from demur_dsl.errors import TooLargeError
from demur_dsl.frame import Frame

_MOST_WORK = 5_000_000
"""Elements times regions: all of 2^Θ for 18 classes, and all of a free D^Θ for five."""


@lru_cache(maxsize=32)
def candidates(frame: Frame, low: int, high: int) -> tuple[int, ...]:
    """The elements of cardinality `low` to `high`, in the order that breaks ties."""
    most = _MOST_WORK // frame.size
    if frame.exclusive and (count := sum(comb(frame.size, size) for size in range(1, high + 1))) > most:
        raise _too_many(frame, f"{count:,}")
    needs = _supersets(frame)
    level, found, count = [0], [], 0
    for size in range(1, high + 1):
        grown: list[int] = []
        for element in level:
            places = range(element.bit_length(), frame.size)
            grown += (element | 1 << place for place in places if needs[place] & element == needs[place])
            if count + len(grown) > most:
                raise _too_many(frame, f"more than {most:,}")
        level, count = grown, count + len(grown)
        found += sorted(level, key=lambda element: element not in frame.class_of) if size >= low else []
    return tuple(found)


def neighbours(frame: Frame, element: int) -> list[int]:
    """The elements that differ from one by giving up a region for another."""
    needs, places = _supersets(frame), {region: place for place, region in enumerate(frame.regions)}
    smaller = [element ^ 1 << places[term] for term in frame.terms(element)]
    outside = [place for place in range(frame.size) if not element >> place & 1]
    return [rest | 1 << place for rest in smaller for place in outside if needs[place] & rest == needs[place]]


@lru_cache(maxsize=4)
def _supersets(frame: Frame) -> list[int]:
    """For each region, the others that an element must hold if it holds that one."""
    return [frame.meet(region) ^ 1 << place for place, region in enumerate(frame.regions)]


def _too_many(frame: Frame, count: str) -> TooLargeError:
    return TooLargeError(
        f"this would score {count} elements of {'2^Θ' if frame.exclusive else 'D^Θ'} over {len(frame.classes)} "
        "classes one by one; use `argmax betP`, which needs no list of elements, or lower the top of `specificity`"
    )
