"""The conjunctive sum of many sources, by the cheapest exact algorithm for their structure."""

from collections.abc import Sequence
from operator import and_
from typing import Literal

import numpy as np

from demur.arrays import Floats, require_memory
from demur.belief.masses import Masses, spread
from demur.belief.measures import DENSE_CLASSES, is_simple
from demur.belief.one_versus_rest import OneVersusRest
from demur.belief.rules.products import plan_products, sum_products
from demur.belief.rules.support import conjoin_supports
from demur.belief.status import Status
from demur.faults import TOTAL_CONFLICT, Faults
from demur_dsl.frame import Frame

_NEAR_UNDERFLOW = 1e-250


def algorithm(sources: Sequence[Masses]) -> Literal["support", "class", "transform", "products"]:
    """For two sources or more."""
    frame = sources[0].frame
    if len(sources) * frame.size > 24 and all(map(_supports_classes, sources)):
        return "support"
    if frame.size > 3 and _opposed_classes(sources):
        return "class"
    return "transform" if is_dense(frame, [len(source.elements) for source in sources]) else "products"


def conjoin(sources: Sequence[Masses]) -> tuple[Masses, Floats]:
    """The surviving masses, normalised, and the log of what survived. Where nothing did, the masses are stand-ins."""
    if len(sources) == 1:
        fused, log_surviving = sources[0], np.zeros(len(sources[0]))
    else:
        ways = {"support": _by_support, "class": _by_class, "transform": _by_transform, "products": _by_products}
        fused, log_surviving = ways[algorithm(sources)](sources)
    for source in sources:
        if source.status.log_kept is not None:
            log_surviving = log_surviving + source.status.log_kept
    return fused, log_surviving


def normalised(fused: Masses, log_surviving: Floats, faults: Faults | None = None) -> Masses:
    """Dempster's rule. It divides by what survives, never by 1 − K, and total conflict means that nothing does."""
    dead = Faults.where(log_surviving == -np.inf, TOTAL_CONFLICT)
    return fused.with_status(Status(Faults.first(faults, dead), log_agreement=lambda: log_surviving))


def is_dense(frame: Frame, focal_counts: Sequence[int]) -> bool:
    """Whether transforms over all of 2^Θ cost less than the products of the two largest sources."""
    second, first = sorted(focal_counts)[-2:]
    return frame.exclusive and frame.size <= DENSE_CLASSES and first * second > 8 * frame.size << frame.size


def _supports_classes(source: Masses) -> bool:
    simple = not isinstance(source, OneVersusRest) and is_simple(source.frame, source.elements)
    return simple and source.frame.theta in source.elements


def _by_support(sources: Sequence[Masses]) -> tuple[Masses, Floats]:
    frame = sources[0].frame
    weights, log_surviving = conjoin_supports(sources)
    elements = (*frame.singles, frame.theta)
    _redo_in_logs(sources, np.flatnonzero(~np.isfinite(log_surviving)), elements, weights, log_surviving)
    return Masses.of(frame, sources[0].overlap, elements, weights, Status()), log_surviving


def _opposed_classes(sources: Sequence[Masses]) -> list[int] | None:
    """If each source is about one class against the rest, and no two about the same: those classes."""
    frame, classes = sources[0].frame, []
    for source in sources:
        if isinstance(source, OneVersusRest) or not frame.exclusive:
            return None
        about = {
            frame.class_of.get(each, frame.class_of.get(frame.theta ^ each))
            for each in source.elements
            if each != frame.theta
        }
        if len(about) != 1 or (place := about.pop()) is None or place in classes:
            return None
        classes.append(place)
    return classes


def _by_class(sources: Sequence[Masses]) -> tuple[Masses, Floats]:
    frame, classes = sources[0].frame, _opposed_classes(sources) or []
    parts = np.zeros((3, frame.size, len(sources[0])))
    parts[2] = 1
    for source, place in zip(sources, classes, strict=True):
        single = frame.singles[place]
        parts[:, place] = spread(source.elements, source.weights, (single, frame.theta ^ single, frame.theta))
    fused = OneVersusRest.fuse(frame, sources[0].overlap, *parts)
    return fused, fused.status.agreement(len(fused))


def _by_transform(sources: Sequence[Masses]) -> tuple[Masses, Floats]:
    from demur.belief import dense

    frame, count = sources[0].frame, len(sources[0])
    require_memory(count << frame.size, f"{count:,} rows on all of 2^Θ", "fuse fewer rows at a time")
    weights, log_surviving = dense.conjoin(frame.size, [(np.array(each.elements), each.weights) for each in sources], 1)
    elements, dead = tuple(range(1, frame.theta + 1)), np.flatnonzero(log_surviving == -np.inf)
    faint = sum(((given := source.weights[:, dead]) < 1e-140).any(axis=0, where=given > 0) for source in sources)
    _redo_in_logs(sources, dead[faint > 0], elements, weights, log_surviving)
    return Masses.of(frame, sources[0].overlap, elements, weights, Status()), log_surviving


def _by_products(sources: Sequence[Masses]) -> tuple[Masses, Floats]:
    frame = sources[0].frame
    stages = plan_products(tuple(source.elements for source in sources), and_, drop_empty=True)
    if not (elements := stages[-1].keys):
        vacuous = Masses.of(frame, sources[0].overlap, (frame.theta,), np.ones((1, len(sources[0]))), Status())
        return vacuous, np.full(len(vacuous), -np.inf)
    weights, surviving = sum_products(stages, [source.weights for source in sources])
    faint = np.flatnonzero(surviving < _NEAR_UNDERFLOW)
    surviving[faint] = 1
    log_surviving = np.log(surviving, out=surviving)
    _redo_in_logs(sources, faint, elements, weights, log_surviving)
    return Masses.of(frame, sources[0].overlap, elements, weights, Status()), log_surviving


def _redo_in_logs(
    sources: Sequence[Masses],
    rows: np.typing.NDArray[np.intp],
    elements: tuple[int, ...],
    weights: Floats,
    logs: Floats,
) -> None:
    """For the few rows on which the quick forms underflow or divide by zero."""
    if rows.size:
        stages = plan_products(tuple(source.elements for source in sources), and_, drop_empty=True)
        exact, logs[rows] = sum_products(stages, [source.weights[:, rows] for source in sources], logs=True)
        weights[:, rows] = np.where(logs[rows] > -np.inf, spread(stages[-1].keys, exact, elements), 1 / len(elements))
