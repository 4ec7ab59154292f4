"""Dempster's conditioning, on a set of classes of each row's own."""

import numpy as np

from demur.arrays import Bools
from demur.belief.choice import bitmaps, distinct, pack
from demur.belief.masses import Masses
from demur.belief.rules import combine
from demur.belief.status import Status


def conditioned(masses: Masses, allowed: Bools) -> Masses:
    """`allowed` is classes × rows."""
    if not len(masses):
        return masses
    pack(allowed, packed := bitmaps(len(masses), len(allowed)))
    codes, table = distinct(packed)
    certain = np.equal.outer(np.arange(len(table)), codes).astype(np.float64)
    return combine([masses, Masses.of(masses.exclusive_frame, masses.overlap, tuple(table), certain, Status())])
