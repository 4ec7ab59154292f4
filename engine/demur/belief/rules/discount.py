"""Discounting: a source that is only partly reliable says less."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from demur.belief.masses import Masses, spread
from demur.belief.one_versus_rest import OneVersusRest
from demur.belief.rules.unions import disjoin
from demur_dsl.errors import InputError


def discount(masses: Masses, reliability: float | Sequence[float]) -> Masses:
    """With one reliability, the rest of the mass goes to Θ (Shafer).

    With one for each class, an unreliable class joins every focal element (Mercier, Quost and Denœux's contextual
    discounting): the source may have missed it.
    """
    frame, shares = masses.frame, np.asarray(reliability, np.float64)
    if shares.shape not in {(), (len(frame.classes),)} or not ((shares >= 0) & (shares <= 1)).all():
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
    elif doubts := [
        ((0, single), np.broadcast_to([[share], [1 - share]], (2, len(masses))))
        for single, share in zip(frame.singles, shares, strict=True)
        if share < 1
    ]:
        elements, weights = disjoin(frame, [(elements, weights), *doubts])
    status = masses.status
    fresh = replace(status, log_kept=None, log_agreement=lambda: status.agreement(len(masses)))
    return Masses.of(frame, masses.overlap, elements, weights, fresh)
