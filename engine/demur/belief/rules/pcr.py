"""Proportional conflict redistribution: each conflicting product goes back to the elements that made it.

PCR6 (Martin and Osswald) shares it by each source's mass. PCR5 (Smarandache and Dezert) shares it among the distinct
elements, by the product of the masses that each was given. With two sources they are one rule.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import log10, prod
from operator import and_

import numpy as np

from demur.arrays import Floats, Ints, blocks
from demur.belief.masses import Masses, spread
from demur.belief.rules.conjunctive import conjoin
from demur.belief.rules.products import plan_products
from demur_dsl.errors import TooLargeError

MAX_TUPLES = 5_000_000
_BLOCK = 64


def redistribute(sources: Sequence[Masses], rule: str) -> tuple[tuple[int, ...], Floats, Floats]:
    """The elements, their masses, and the log of the mass that was in no conflict."""
    focal = tuple(source.elements for source in sources)
    if (count := prod(map(len, focal))) > MAX_TUPLES:
        size = f"{count:,}" if count < 10**12 else f"10^{log10(count):.0f}"
        raise TooLargeError(
            f"`{rule}` on {len(sources)} sources visits {size} combinations of focal elements a row, and the limit is "
            f"{MAX_TUPLES:,}; use `dempster`, `murphy`, `yager` or `mean`, whose cost grows gently with the sources"
        )
    from demur.belief.rules.kernels import share_by_element, share_by_source

    agreed, log_agreed = conjoin(sources)
    elements = tuple(dict.fromkeys(agreed.elements + sum(focal, ())))
    places = {element: place for place, element in enumerate(elements)}
    targets = np.array([places[element] for each in focal for element in each])
    weights = np.ascontiguousarray(spread(agreed.elements, agreed.weights * np.exp(log_agreed), elements))
    share = share_by_element if rule == "pcr5" and len(sources) > 2 else share_by_source
    prefixes, starts, lasts = _conflicts(focal)
    for rows in blocks(len(agreed), len(targets), least=_BLOCK):
        given = np.vstack([source.weights[:, rows] for source in sources])
        share(prefixes, starts, lasts, np.ascontiguousarray(given), targets, weights, rows.start, _BLOCK)
    return elements, weights, log_agreed


@lru_cache(maxsize=4)
def _conflicts(focal: tuple[tuple[int, ...], ...]) -> tuple[Ints, Ints, Ints]:
    """The conflicting combinations, as places in the sources' stacked masses.

    Each prefix chooses from all sources but the last; `lasts[starts[p]:starts[p + 1]]` are the endings that conflict.
    """
    meets: Ints = np.arange(len(focal[0]))
    for stage, elements in zip(stages := plan_products(focal, and_), focal[1:], strict=True):
        meets = stage.triples[:, 2].reshape(-1, len(elements))[meets.ravel()]
    conflicts = (meets == 0) & (stages[-1].keys[0] == 0)
    active = np.flatnonzero(conflicts.any(axis=1))
    offsets = np.cumsum([0, *map(len, focal)])
    prefixes = np.column_stack(np.unravel_index(active, [len(each) for each in focal[:-1]])) + offsets[:-2]
    starts = np.r_[0, np.cumsum(conflicts[active].sum(axis=1))]
    return prefixes.astype(np.int32), starts, (np.nonzero(conflicts)[1] + offsets[-2]).astype(np.int32)
