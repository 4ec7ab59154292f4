"""Discounting: a source that is only partly reliable says less."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from demur.arrays import Floats, require_memory
from demur.belief.masses import Masses, spread
from demur.belief.one_versus_rest import OneVersusRest
from demur.belief.rules.unions import Raw, disjoin
from demur_dsl.errors import InputError
from demur_dsl.frame import Frame

_SMALL_MATRIX = 128


def discount(masses: Masses, reliability: float | Sequence[float] | Mapping[str, float]) -> Masses:
    """With one reliability, the rest of the mass goes to Θ (Shafer).

    With one for each class, an unreliable class joins every focal element (Mercier, Quost and Denœux's contextual
    discounting): the source may have missed it.
    """
    if not isinstance(masses, Masses):
        raise InputError(f"only `Masses` can be discounted, not {type(masses).__name__}")
    frame, shares = masses.frame, np.asarray(reliability)
    if isinstance(reliability, Mapping):
        shares = np.ones(len(frame.classes))
        shares[[frame.index(str(name)) for name in reliability]] = list(reliability.values())
    if (
        shares.dtype.kind not in "fiu"
        or shares.shape not in {(), (len(frame.classes),)}
        or not ((shares >= 0) & (shares <= 1)).all()
    ):
        raise InputError(
            f"a reliability is one number from 0 to 1, or one for each of the {len(frame.classes)} classes"
        )
    if not shares.ndim and isinstance(masses, OneVersusRest) and masses.status.log_kept is None:
        return masses.discounted(float(shares))
    elements, weights = masses.with_empty()
    if not shares.ndim:
        wider = tuple(dict.fromkeys((*elements, frame.theta)))
        elements, weights = wider, spread(elements, weights, wider) * shares
        weights[elements.index(frame.theta)] += 1 - shares
    elif len(elements) <= min(len(masses), _SMALL_MATRIX):
        # The same linear map serves every row, so it is worked out once, on the identity.
        elements, matrix = _widened(frame, (elements, np.eye(len(elements))), shares)
        require_memory(len(elements) * len(masses), f"{len(masses):,} discounted rows", "use one reliability")
        weights = matrix @ weights
    else:
        elements, weights = _widened(frame, (elements, weights), shares)
    status = masses.status
    fresh = replace(status, log_kept=None, log_agreement=lambda: status.agreement(len(masses)))
    return Masses.of(frame, masses.overlap, elements, weights, fresh)


def _widened(frame: Frame, raw: Raw, shares: Floats) -> Raw:
    doubts = [
        ((0, single), np.broadcast_to([[share], [1 - share]], (2, raw[1].shape[1])))
        for single, share in zip(frame.singles, shares, strict=True)
        if share < 1
    ]
    return disjoin(frame, [raw, *doubts]) if doubts else raw
