"""Genuine and impostor scores, as Python users give them."""

from functools import cached_property
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from demur.arrays import Floats
from demur.verification.curve import Curve
from demur.verification.rates import Rates
from demur.verification.window import around_eer
from demur_dsl.errors import InputError


class Scores:
    """One system's scores on one set of trials. Fix a threshold on one set, and measure it on another:

    >>> dev, test = Scores([0.9, 0.7, 0.4], [0.1, 0.2, 0.5]), Scores([0.8, 0.6], [0.3, 0.7])
    >>> test.at(dev.at_eer().threshold).far
    0.5

    A similarity at or above the threshold is accepted, and a distance at or below it. A score that is not finite is a
    failed capture: it counts in `failures`, and in no rate.
    """

    def __init__(self, genuine: ArrayLike, impostor: ArrayLike, distances: bool = False) -> None:
        self._sign = -1 if distances else 1
        sides = _read(genuine, "genuine"), _read(impostor, "impostor")
        self._genuine, self._impostor = (-each if distances else each for each in sides)

    @property
    def failures(self) -> tuple[int, int]:
        """Among the genuine trials, and among the impostor ones."""
        return len(self._genuine) - len(self._curve.genuine), len(self._impostor) - len(self._curve.impostor)

    def at(self, threshold: float) -> Rates:
        if not isinstance(threshold, Real) or np.isnan(float(threshold)):
            raise InputError(f"a threshold is a number, not {threshold!r}")
        return self._signed(self._curve.at(self._sign * float(threshold)))

    def at_eer(self) -> Rates:
        """Where |FAR − FRR| is least. The EER is the HTER there."""
        return self._signed(self._checked(around_eer(self._genuine, self._impostor)).at_eer())

    def at_far(self, rate: float) -> Rates:
        """The least FRR at which FAR is at most `rate`."""
        return self._signed(self._curve.at_far(_share(rate)))

    def at_frr(self, rate: float) -> Rates:
        """The least FAR at which FRR is at most `rate`."""
        return self._signed(self._curve.at_frr(_share(rate)))

    def at_cost(self, weight: float = 0.5) -> Rates:
        """The least `weight` · FAR + (1 − `weight`) · FRR: by default, the least HTER."""
        return self._signed(self._curve.at_cost(_share(weight)))

    def det(self) -> tuple[Floats, Floats, Floats]:
        """FAR and FRR with each distinct score as the threshold, from the most lenient on, and those thresholds."""
        cuts = np.union1d(self._curve.genuine, self._curve.impostor)
        return *self._curve.errors(cuts), self._sign * cuts

    @cached_property
    def _curve(self) -> Curve:
        return self._checked(Curve.of(self._genuine, self._impostor))

    def _checked(self, curve: Curve) -> Curve:
        counts = curve.at(0)
        if not counts.genuine_trials or not counts.impostor_trials:
            side = "impostor" if counts.genuine_trials else "genuine"
            raise InputError(f"no {side} trial has a finite score; rates need both kinds")
        if curve.at_eer().looks_reversed:
            way_out = "they are similarities, leave out `distances`" if self._sign < 0 else "they are distances, pass "
            way_out += "`distances=True`" * (self._sign > 0)
            raise InputError(f"impostors score better than genuine trials; if {way_out}")
        return curve

    def _signed(self, rates: Rates) -> Rates:
        return rates._replace(threshold=self._sign * rates.threshold)


def eer(genuine: ArrayLike, impostor: ArrayLike, distances: bool = False) -> float:
    """The equal error rate: the mean of FAR and FRR at the threshold where they are closest.

    >>> eer([0.9, 0.8, 0.7, 0.3], [0.1, 0.2, 0.25, 0.6])
    0.25
    """
    return Scores(genuine, impostor, distances).at_eer().hter


def _read(scores: ArrayLike, side: str) -> Floats:
    try:
        values = np.asarray(scores, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"the {side} scores must be numbers: {error}") from None
    if values.ndim != 1 or not len(values):
        raise InputError(f"the {side} scores must be a list of one number or more, not of shape {values.shape}")
    return values


def _share(value: float) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"a rate or weight lies between 0 and 1, and this is {value!r}; 1% is 0.01")
    return float(value)
