"""The loops over products of masses. Rows are innermost, a few at a time, to vectorise within the cache."""

import numpy as np

from demur.arrays import Floats, Ints
from demur.jit import kernel

_TINY = 1e-300


@kernel
def accumulate(triples: Ints, left: Floats, right: Floats, out: Floats) -> None:
    """For each triple, out[third] += left[first] · right[second]."""
    for first in range(0, left.shape[1], 64):
        lefts, rights = left[:, first : first + 64].copy(), right[:, first : first + 64].copy()
        sums = np.zeros((len(out), lefts.shape[1]))
        for index in range(len(triples)):
            one, other, target = (
                np.uint64(triples[index, 0]),
                np.uint64(triples[index, 1]),
                np.uint64(triples[index, 2]),
            )
            for row in range(lefts.shape[1]):
                sums[target, row] += lefts[one, row] * rights[other, row]
        for key in range(len(out)):
            into = out[key, first : first + 64]
            for row in range(len(into)):
                into[row] = sums[key, row]


@kernel
def share_by_source(
    prefixes: Ints, starts: Ints, lasts: Ints, given: Floats, targets: Ints, out: Floats, offset: int, size: int
) -> None:
    for first in range(0, given.shape[1], size):
        masses = given[:, first : first + size].copy()
        count = masses.shape[1]
        ratios, product, total, gained = np.zeros_like(masses), np.empty(count), np.empty(count), np.empty(count)
        for prefix in range(len(prefixes)):
            for row in range(count):
                product[row], total[row], gained[row] = 1.0, _TINY, 0.0
            for place in prefixes[prefix]:
                for row in range(count):
                    product[row] *= masses[place, row]
                    total[row] += masses[place, row]
            for ending in range(starts[prefix], starts[prefix + 1]):
                mass, into = masses[lasts[ending]], ratios[lasts[ending]]
                for row in range(count):
                    ratio = product[row] * mass[row] / (total[row] + mass[row])
                    gained[row] += ratio
                    into[row] += ratio
            for place in prefixes[prefix]:
                for row in range(count):
                    ratios[place, row] += gained[row]
        for place in range(len(masses)):
            into = out[targets[place], offset + first : offset + first + count]
            for row in range(count):
                into[row] += masses[place, row] * ratios[place, row]


@kernel
def share_by_element(
    prefixes: Ints, starts: Ints, lasts: Ints, given: Floats, targets: Ints, out: Floats, offset: int, size: int
) -> None:
    sources = prefixes.shape[1] + 1
    distinct = np.empty(sources, np.int64)
    for first in range(0, given.shape[1], size):
        masses = given[:, first : first + size].copy()
        count = masses.shape[1]
        claims, ratio, total = np.empty((sources, count)), np.empty(count), np.empty(count)
        for prefix in range(len(prefixes)):
            for ending in range(starts[prefix], starts[prefix + 1]):
                found = 0
                for source in range(sources):
                    place = prefixes[prefix, source] if source < sources - 1 else lasts[ending]
                    slot = 0
                    while slot < found and distinct[slot] != targets[place]:
                        slot += 1
                    for row in range(count):
                        claims[slot, row] = masses[place, row] * (claims[slot, row] if slot < found else 1.0)
                    distinct[slot], found = targets[place], max(found, slot + 1)
                ratio[:], total[:] = 1.0, _TINY
                for slot in range(found):
                    for row in range(count):
                        ratio[row] *= claims[slot, row]
                        total[row] += claims[slot, row]
                ratio /= total
                for slot in range(found):
                    into = out[distinct[slot], offset + first : offset + first + count]
                    for row in range(count):
                        into[row] += claims[slot, row] * ratio[row]
