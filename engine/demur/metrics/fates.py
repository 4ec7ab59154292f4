"""How each row's decision stands to its truth, and the metrics that are ratios of such things."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Bools, Floats, Ints
from demur.data.dataset import UNKNOWN
from demur.policy.decisions import DEFERRED, FIRST_ANSWER, INVALID, REJECTED, Decisions


class Fates:
    """Every property but `unknown` is false or 0 on a row of an unknown class."""

    def __init__(self, decisions: Decisions, codes: Ints, truth: Ints, cost: Floats | float = 0.0) -> None:
        self._decisions, self.codes, self.truth = decisions, codes, truth
        self.known, self.unknown = truth >= 0, truth == UNKNOWN
        self.decided, self.cost = self.known & (codes >= FIRST_ANSWER), cost * self.known

    @cached_property
    def _answers(self) -> tuple[Ints, Bools, Bools]:
        """By fate: the classes that the answer names, whether it is one class, and which classes alone it holds."""
        answers, classes = self._decisions.answers, self._decisions.classes
        sizes, precise = np.zeros(FIRST_ANSWER + len(answers), int), np.zeros(FIRST_ANSWER + len(answers), bool)
        holds = np.zeros((len(sizes), len(classes)), bool)
        for fate in np.flatnonzero(np.bincount(self.codes)[FIRST_ANSWER:]) + FIRST_ANSWER:
            frame, element = answer = answers[fate - FIRST_ANSWER]
            terms = frame.terms(element)
            sizes[fate], precise[fate] = len(set().union(*terms)), answer.precise
            holds[fate, [term[0] for term in terms if len(term) == 1]] = True
        return sizes, precise, holds

    @cached_property
    def size(self) -> Ints:
        return self._answers[0][self.codes] * self.known

    @cached_property
    def precise(self) -> Bools:
        return self._answers[1][self.codes] & self.known

    @cached_property
    def contains(self) -> Bools:
        return self._answers[2][self.codes, np.maximum(self.truth, 0)] & self.known

    @property
    def exact(self) -> Bools:
        return self.contains & self.precise

    @property
    def wrong(self) -> Bools:
        return self.decided & ~self.contains

    def utility(self, linear: float) -> Floats:
        """Zaffalon, Corani and Mauá's: a·x − (a − 1)·x² of the discounted accuracy x = 1 / size."""
        discounted = self.contains / np.maximum(self.size, 1)
        return np.asarray(discounted * (1 + (linear - 1) * (1 - discounted)))


Values = Callable[[Fates], NDArray[Any]]


def _known(fates: Fates) -> Bools:
    return fates.known


RATIOS: dict[str, tuple[Values, Values]] = {
    "accuracy": (lambda fates: fates.exact, _known),
    "error": (lambda fates: fates.wrong, _known),
    "risk": (lambda fates: fates.wrong, lambda fates: fates.decided),
    "rejected": (lambda fates: fates.known & (fates.codes == REJECTED), _known),
    "deferred": (lambda fates: fates.known & (fates.codes == DEFERRED), _known),
    "imprecise": (lambda fates: fates.decided & ~fates.precise, _known),
    "invalid": (lambda fates: fates.known & (fates.codes == INVALID), _known),
    "decided": (lambda fates: fates.decided, _known),
    "coverage": (lambda fates: fates.contains, _known),
    "u65": (lambda fates: fates.utility(1.6), _known),
    "u80": (lambda fates: fates.utility(2.2), _known),
    "set_size": (lambda fates: fates.size, lambda fates: fates.decided),
    "cost": (lambda fates: fates.cost, _known),
    "unknown_rejected": (lambda fates: fates.unknown & (fates.codes == REJECTED), lambda fates: fates.unknown),
}
"""For each metric, what a row adds to its numerator, and whether the row counts in its denominator."""
