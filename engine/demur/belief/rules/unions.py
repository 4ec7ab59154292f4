"""Rules that give mass to unions: always, or where the sources conflict."""

from collections.abc import Sequence
from functools import lru_cache, partial
from operator import or_
from typing import Any

import numpy as np

from demur.arrays import Floats, require_memory
from demur.belief.masses import Masses
from demur.belief.measures import reread
from demur.belief.rules.conjunctive import is_dense
from demur.belief.rules.products import plan_products, sum_products
from demur_dsl.frame import Frame

Raw = tuple[tuple[int, ...], Floats]
"""Elements, ∅ perhaps among them, and their masses."""


def disjoin(frame: Frame, sources: Sequence[Raw]) -> Raw:
    """The disjunctive rule: each product goes to the union."""
    if not is_dense(frame, [len(elements) for elements, _ in sources]):
        stages = plan_products(tuple(elements for elements, _ in sources), or_)
        return stages[-1].keys, sum_products(stages, [weights for _, weights in sources])[0]
    from demur.belief import dense

    count = sources[0][1].shape[1]
    require_memory(count << frame.size, f"{count:,} rows on all of 2^Θ", "fuse fewer rows at a time")
    # The union of sets is the complement of the intersection of their complements.
    complements = [(frame.theta ^ np.array(elements), weights) for elements, weights in sources]
    size = frame.theta + all(0 in elements for elements, _ in sources)
    return tuple(range(frame.theta, frame.theta - size, -1)), dense.conjoin(frame.size, complements, 0)[0][:size]


def hedge(frame: Frame, sources: Sequence[Masses], hybrid: bool) -> Raw:
    """Dubois and Prade's rule: a product goes to the intersection or, if that is empty, to the union.

    If the union is empty too its mass is lost to ∅. The `hybrid` rule of Dezert and Smarandache, DSmH, gives it to the
    union of the classes named, or else to Θ. The sources are on their own models, since `frame` may empty an element.
    """
    raw = [source.with_empty() for source in sources]
    keys = tuple(_keys(elements, source.frame, frame) for (elements, _), source in zip(raw, sources, strict=True))
    stages = plan_products(keys, _merge, _destination(frame.theta if hybrid else 0))
    return stages[-1].keys, sum_products(stages, [weights for _, weights in raw])[0]


@lru_cache(maxsize=256)
def _keys(elements: tuple[int, ...], made_on: Frame, frame: Frame) -> tuple[tuple[int, int, int], ...]:
    """For each element, the intersection, the union and the classes named, of it alone."""
    keys = []
    for element, read in zip(elements, reread(elements, made_on, frame), strict=True):
        names = (made_on.classes[member] for member in ([] if read else made_on.members(element)))
        keys.append((read, read, frame.element(tuple((name,) for name in names if name in frame.classes))))
    return tuple(keys)


def _merge(left: tuple[int, int, int], right: tuple[int, int, int]) -> tuple[int, int, int]:
    union = left[1] | right[1]
    return left[0] & right[0], union, 0 if union else left[2] | right[2]


@lru_cache(maxsize=16)
def _destination(last_resort: int) -> Any:
    """One function for each frame, so that the plan of products is found again."""
    return partial(_first_not_empty, last_resort)


def _first_not_empty(last_resort: int, key: tuple[int, int, int]) -> int:
    return key[0] or key[1] or (last_resort and (key[2] or last_resort))
