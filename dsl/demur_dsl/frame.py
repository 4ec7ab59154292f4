"""The frame of discernment as a Venn diagram: one algebra for 2^Θ and D^Θ.

A *region* is a set of classes that may occur together. An *element* is an upward-closed set of regions, held as an
int with one bit a region, so `&`, `|` and `bit_count` are intersection, union and cardinality. 2^Θ is the case in
which no classes overlap. The checker and the engine share this module, so it uses no numeric library.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import combinations
from math import comb
from operator import and_, or_

from demur_dsl.errors import InputError, TooLargeError, suggest

MAX_REGIONS = 65_535
MASS_SLACK = 0.02 + 1e-9
"""Masses that sum to within this of 1 are taken as rounded, and renormalised."""
HYPER_RULES = ("dsmc", "dsmh")
"""The rules that always fuse on D^Θ."""

Terms = tuple[tuple[str, ...], ...]
"""An element by name, as a union of intersections: `A&B|C` is `(("A", "B"), ("C",))`."""

EVERYTHING = frozenset({"θ", "theta"})
NOTHING = frozenset({"∅", "empty"})


@dataclass(frozen=True)
class Overlap:
    """Which classes can occur together: at `most` so many, or `only` those of some intersections."""

    most: int | None = None
    only: Terms = ()


EXCLUSIVE = Overlap(most=1)
FREE = Overlap()


@dataclass(frozen=True)
class Frame:
    classes: tuple[str, ...]
    overlap: Overlap = EXCLUSIVE

    @staticmethod
    @lru_cache(maxsize=64)
    def of(classes: tuple[str, ...], overlap: Overlap = EXCLUSIVE) -> Frame:
        """The shared frame for these classes, so that its regions are worked out once."""
        return Frame(classes, overlap)

    @cached_property
    def regions(self) -> tuple[tuple[int, ...], ...]:
        """In the order that breaks ties: ABC, AB, AC, A, BC, B, C. A region comes after those that contain it."""
        count = len(self.classes)
        groups = [sorted({self.index(name) for name in term}) for term in self.overlap.only] or [list(range(count))]
        most = min(self.overlap.most or count, 64)  # Far past the limit, an exact count is of no use.
        sizes = [(group, size) for group in groups for size in range(2, min(most, len(group)) + 1)]
        if (total := count + sum(comb(len(group), size) for group, size in sizes)) > MAX_REGIONS:
            counted = f"{total:,}" if total < 10**15 else "over 10^15"
            raise TooLargeError(
                f"D^Θ over these {count} classes has {counted} regions, and the limit is {MAX_REGIONS:,}; "
                "say which classes can occur together, as in `overlap at most 2`, or decide over 2^Θ"
            )
        shared = {region for group, size in sizes for region in combinations(group, size)}
        return tuple(sorted([*shared, *((each,) for each in range(count))], key=lambda region: (*region, count)))

    @cached_property
    def size(self) -> int:
        return len(self.regions)

    @cached_property
    def theta(self) -> int:
        return (1 << self.size) - 1

    @cached_property
    def exclusive(self) -> bool:
        return self.size == len(self.classes)

    @cached_property
    def singles(self) -> tuple[int, ...]:
        """Each class as an element."""
        bitmaps = [bytearray(self.size // 8 + 1) for _ in self.classes]
        for place, region in enumerate(self.regions):
            for member in region:
                bitmaps[member][place >> 3] |= 1 << (place & 7)
        return tuple(int.from_bytes(bitmap, "little") for bitmap in bitmaps)

    @cached_property
    def class_of(self) -> dict[int, int]:
        """From an element that is one class to the place of that class."""
        return {single: place for place, single in enumerate(self.singles)}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.classes)}

    def index(self, name: str) -> int:
        if name not in self._places:
            raise InputError(f"`{name}` is not a class; {suggest(name, self.classes)}")
        return self._places[name]

    def meet(self, members: Iterable[int]) -> int:
        """The intersection of some classes."""
        return reduce(and_, (self.singles[member] for member in members), self.theta)

    def element(self, terms: Terms) -> int:
        return reduce(or_, (reduce(and_, map(self._named, term), self.theta) for term in terms), 0)

    def _named(self, name: str) -> int:
        if name not in self._places and name.casefold() in EVERYTHING | NOTHING:
            return self.theta if name.casefold() in EVERYTHING else 0
        return self.singles[self.index(name)]

    def terms(self, element: int) -> list[tuple[int, ...]]:
        """The fewest intersections whose union is the element, shortest first."""
        found = []
        while element:
            region = self.regions[element.bit_length() - 1]
            found.append(region)
            element &= ~self.meet(region)
        return sorted(found, key=lambda term: (len(term), term))

    def members(self, element: int) -> list[int]:
        """The classes that an element names."""
        return sorted({member for term in self.terms(element) for member in term})

    def read(self, element: int, made_on: Frame) -> int:
        """An element of another frame on this one, where a class that this frame lacks is empty."""
        named = (tuple(made_on.classes[member] for member in term) for term in made_on.terms(element))
        return self.element(tuple(term for term in named if all(name in self._places for name in term)))

    def text(self, element: int) -> str:
        """As users read it: `A`, `A&B`, `C|(A&B)`."""
        return write([[self.classes[member] for member in term] for term in self.terms(element)])

    def precedence(self, element: int) -> tuple[int, bool, int]:
        """Sorts by who wins a tie: least cardinality, then a single class, then the declared class order."""
        return element.bit_count(), element not in self.class_of, -int(f"{element:0{self.size}b}"[::-1], 2)


def write(terms: Sequence[Sequence[str]]) -> str:
    """An element as text. Only a name that holds a set operator is quoted, and a lone name's brackets are its own."""
    special = r"[|&∪∩]" if sum(map(len, terms)) == 1 else r'[|&∪∩()"]'
    parts = ["&".join(quote(name) if re.search(special, name) else name for name in term) for term in terms]
    pairs = zip(parts, terms, strict=True)
    return "|".join(f"({part})" if len(term) > 1 < len(terms) else part for part, term in pairs) or "∅"


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
