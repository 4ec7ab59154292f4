"""The best element by one sort, with no list of elements.

Where a measure adds up over regions, the best element of cardinality k is the k best regions. On D^Θ these are an
element, since a region never scores less than one of fewer classes. So a sort and a running sum score every k.
"""

from functools import lru_cache

import numpy as np

from demur.arrays import ALL, TIE, Bools, Floats, Ints, blocks
from demur.belief.choice import Choice, bitmaps, distinct, first_best, pack
from demur.belief.masses import Masses
from demur.belief.measures import incidence, is_simple, region_shares, simple_parts
from demur.belief.one_versus_rest import OneVersusRest
from demur_dsl.frame import Frame


def can_rank(masses: Masses, measure: str) -> bool:
    if isinstance(masses, OneVersusRest):
        return measure == "betP" or (masses.ordered and measure != "jaccard")
    return measure == "betP" or is_simple(masses.frame, masses.elements)


def best_by_rank(masses: Masses, measure: str, low: int, high: int, r: float, prefer_classes: bool = True) -> Choice:
    frame = masses.frame
    sizes = np.arange(low, high + 1, dtype=np.float64)
    # `_sums` gives the Jaccard similarity times the size, so that it too adds up over regions.
    divisors = sizes ** (1 if measure == "jaccard" else r)
    reach = _within_reach(frame, high)
    count = frame.size if reach is None else len(reach)
    packed, score, tied = bitmaps(len(masses), count), np.empty(len(masses)), np.empty(len(masses), bool)
    shares = None if frame.exclusive else region_shares(frame, masses.elements)[ALL if reach is None else reach]
    for rows in blocks(len(masses), 2 * count, least=32):
        block = masses.take(rows)
        keys = _keys(block, measure) if shares is None else shares @ block.weights
        ascending = keys.T.copy()
        ascending.sort(axis=1)
        scores = _sums(block, measure, ascending, high)[low - 1 : high]
        scores *= 1 / divisors[:, None]
        place, score[rows], tied[rows] = first_best(scores)
        size, band = place.astype(np.intp) + low, TIE * divisors.take(place)
        at_cut = np.arange(1, len(block) + 1) * count - size
        cut = ascending.take(at_cut)
        holds = keys >= cut - band
        if (crowded := np.flatnonzero((size < count) & (ascending.take(at_cut - 1) >= cut - band))).size:
            certain = keys[:, crowded] > (cut + band)[crowded]
            possible = holds[:, crowded]
            holds[:, crowded], rivals = _break_ties(frame, reach, certain, possible, size[crowded], prefer_classes)
            tied[rows][crowded] |= rivals
        pack(holds, packed[rows])
    codes, table = distinct(packed)
    return Choice(codes, table if reach is None else [_widened(each, frame, high) for each in table], score, tied)


@lru_cache(maxsize=16)
def _within_reach(frame: Frame, high: int) -> Ints | None:
    """The regions that some element of cardinality `high` or less holds, or None for all: 56 of 1,023 for ten and 6."""
    if frame.exclusive or high >= max(single.bit_count() for single in frame.singles):
        return None
    return np.flatnonzero([frame.meet(region).bit_count() <= high for region in frame.regions])


@lru_cache(maxsize=4096)
def _widened(element: int, frame: Frame, high: int) -> int:
    """From the regions within reach to all."""
    reach, whole = _within_reach(frame, high), 0
    assert reach is not None
    while element:
        whole |= 1 << int(reach[last := element.bit_length() - 1])
        element ^= 1 << last
    return whole


def _keys(masses: Masses, measure: str) -> Floats:
    """Regions × rows: what exclusive classes are ranked by."""
    if isinstance(masses, OneVersusRest):
        return masses.measure("betP" if measure == "betP" else "pl", masses.frame.singles)
    return masses.measure("betP" if measure == "betP" else "bel", masses.frame.singles)


def _sums(masses: Masses, measure: str, ascending: Floats, high: int) -> Floats:
    """Sizes × rows: the measure of the k best regions together."""
    if isinstance(masses, OneVersusRest) and measure != "betP":
        return masses.best_sums(measure)
    if measure == "betP":
        return running_sums(ascending[:, -high:])
    size, sums = masses.frame.size, running_sums(ascending)
    if measure == "bel":
        sums[-1] += simple_parts(masses)[1]
    elif measure == "pl":
        sums += simple_parts(masses)[1]
    elif measure == "jaccard":
        sums += np.outer(np.arange(1, size + 1) ** 2 / size, simple_parts(masses)[1])
    return sums


def running_sums(ascending: Floats) -> Floats:
    """From sorted rows × values to k × rows: the sum of the k largest."""
    size = ascending.shape[1]
    return _last_k(size) @ ascending.T if size <= 64 else np.cumsum(ascending[:, ::-1], axis=1).T


@lru_cache(maxsize=16)
def _last_k(size: int) -> Floats:
    return np.ascontiguousarray(np.tri(size)[:, ::-1])


def _break_ties(
    frame: Frame, reach: Ints | None, certain: Bools, possible: Bools, size: Ints, prefer_classes: bool
) -> tuple[Bools, Bools]:
    """Where regions are level at the cut: the element that the tie rule picks, and whether another was as good."""
    level = possible & ~certain
    taken = level & (np.cumsum(level, axis=0, dtype=np.int32) <= size - certain.sum(axis=0))
    holds = certain | taken
    if frame.exclusive:
        return holds, np.ones(len(size), bool)
    whole = _class_regions(frame)
    classes = whole if reach is None else whole[:, reach]
    # Level regions leave no choice if each one left out lies within each one taken.
    rivals = ((classes @ (level & ~taken) > 0) & ((1 - classes) @ taken > 0)).any(axis=0)
    fits = (whole.sum(axis=1, keepdims=True) == size) & (classes @ ~possible + (1 - classes) @ certain == 0)
    single = fits.any(axis=0) & prefer_classes
    holds[:, single] = classes[fits[:, single].argmax(axis=0)].T > 0
    return holds, rivals


@lru_cache(maxsize=16)
def _class_regions(frame: Frame) -> np.typing.NDArray[np.float32]:
    return incidence(frame, frame.singles).astype(np.float32)
