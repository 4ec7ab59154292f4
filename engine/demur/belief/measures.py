"""Measures of given elements. All but DSmP are linear in the masses, so each is one matrix product."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from demur.arrays import Bools, Floats, require_memory
from demur_dsl.frame import Frame

if TYPE_CHECKING:
    from demur.belief.masses import Masses

DENSE_CLASSES = 20
"""Up to this many classes, a row can be laid out over all of 2^Θ."""


def incidence(frame: Frame, elements: tuple[int, ...]) -> Bools:
    """Elements × regions: which element holds which."""
    require_memory(len(elements) * frame.size, f"{len(elements):,} elements", "use fewer classes, or limit `overlap`")
    width = frame.size // 8 + 1
    packed = np.frombuffer(b"".join(element.to_bytes(width, "little") for element in elements), np.uint8)
    return np.unpackbits(packed.reshape(-1, width), axis=1, count=frame.size, bitorder="little").view(bool)


@lru_cache(maxsize=32)
def matrix(frame: Frame, measure: str, elements: tuple[int, ...], focal: tuple[int, ...]) -> Floats:
    """Elements × focal: how much of each focal element's mass counts for each element."""
    what = f"scoring {len(elements):,} elements against {len(focal):,} focal elements"
    require_memory(4 * len(elements) * len(focal), what, "narrow `specificity`, or use `betP`")
    left, right = incidence(frame, elements).astype(np.float64), incidence(frame, focal).astype(np.float64)
    shared, left_sizes, sizes = left @ right.T, left.sum(axis=1, keepdims=True), right.sum(axis=1)
    match measure:
        case "betP":
            return np.asarray(np.divide(shared, sizes))
        case "jaccard":
            return np.asarray(np.divide(shared, left_sizes + sizes - shared))
        case "mass":
            return np.asarray(np.logical_and(shared == sizes, shared == left_sizes).astype(np.float64))
    return np.asarray(shared == sizes if measure == "bel" else shared > 0, np.float64)


@lru_cache(maxsize=32)
def region_shares(frame: Frame, focal: tuple[int, ...]) -> Floats:
    """Regions × focal: betP shares a focal element's mass equally among its regions."""
    holds = incidence(frame, focal).T
    return np.ascontiguousarray(holds / holds.sum(axis=0))


@lru_cache(maxsize=256)
def reread(elements: tuple[int, ...], made_on: Frame, frame: Frame) -> tuple[int, ...]:
    return elements if frame == made_on else tuple(frame.read(element, made_on) for element in elements)


@lru_cache(maxsize=1024)
def is_simple(frame: Frame, focal: tuple[int, ...]) -> bool:
    """Whether all the mass is on single classes and Θ, which are exclusive."""
    return frame.exclusive and all(element == frame.theta or element in frame.class_of for element in focal)


def simple_parts(masses: Masses) -> tuple[Floats, Floats]:
    """Of masses on single classes and Θ: those of the classes, and that of Θ."""
    frame, elements, weights = masses.frame, masses.elements, masses.weights
    theta = weights[elements.index(frame.theta)] if frame.theta in elements else np.zeros(len(masses))
    if elements[: frame.size] == frame.singles:
        return weights[: frame.size], theta
    singles = np.zeros((frame.size + 1, len(masses)))
    singles[[frame.class_of.get(element, -1) for element in elements]] = weights
    return singles[:-1], theta


def linear(masses: Masses, measure: str, elements: tuple[int, ...]) -> Floats:
    frame, focal = masses.frame, masses.elements
    if measure in {"bel", "pl", "betP"} and elements == frame.singles and is_simple(frame, focal):
        singles, theta = simple_parts(masses)
        if measure == "bel" or frame.theta not in focal:
            return singles
        return singles + (theta if measure == "pl" else theta / frame.size)
    dense = frame.exclusive and 8 <= frame.size <= DENSE_CLASSES and measure in {"bel", "pl"}
    if dense and len(elements) * len(focal) > 16 * frame.size << frame.size:
        from demur.belief.dense import beliefs

        sets = np.array(elements)
        return beliefs(masses, sets) if measure == "bel" else 1 - beliefs(masses, frame.theta ^ sets)
    return matrix(frame, measure, elements, focal) @ masses.weights


def dsmp_masses(masses: Masses, epsilon: float) -> Masses:
    """Masses on the regions, whose betP is DSmP (Dezert and Smarandache).

    A focal element's mass goes to its regions in proportion to ε plus the mass that each has alone. As with betP,
    a region never gets less than a region of fewer classes.
    """
    frame, focal = masses.frame, masses.elements
    shares = region_shares(frame, focal)
    alone = (shares == 1) @ masses.weights + max(epsilon, 1e-300)
    regions = alone * (shares @ (masses.weights / (shares.T @ alone)))
    elements = tuple(1 << place for place in range(frame.size))
    from demur.belief.masses import Masses

    return Masses.of(frame, masses.overlap, elements, regions, masses.status)


def reported(masses: Masses, measure: str, element: int, epsilon: float) -> Floats:
    """One element's measure as users see it: NaN on an invalid row, and that of total ignorance on total conflict."""
    frame, status = masses.frame, masses.status
    if measure == "dsmp":
        masses, measure = dsmp_masses(masses, epsilon), "betP"
    values: Floats = masses.measure(measure, (element,))[0]
    faults = status.undecidable if measure == "betP" else status.faults
    if status.log_kept is not None and measure != "betP":
        empty = measure == "mass" and not element
        values = 0 - np.expm1(status.log_kept) if empty else values * np.exp(status.log_kept)
    if faults:
        vacuous = matrix(frame, measure, (element,), (frame.theta,))[0, 0]
        values = np.select([faults.invalid, faults.conflicting], [np.nan, vacuous], values)
    return values
