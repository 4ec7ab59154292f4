"""How each row's decision stands to its truth, and the metrics that are ratios of such things."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Bools, Floats, Ints
from demur.data.dataset import MIXED, UNKNOWN, Region
from demur.policy.decisions import DEFERRED, FIRST_ANSWER, INVALID, REJECTED, Decisions


class Fates:
    """Every property but `unknown` is false or 0 on a row that holds an unknown class.

    A truth is a region of the Venn diagram: one class alone, or for a mixed tile one of the `mixtures`.
    """

    def __init__(
        self,
        decisions: Decisions,
        codes: Ints,
        truth: Ints,
        cost: Floats | float = 0.0,
        mixtures: Sequence[Region] = (),
    ) -> None:
        self._decisions, self.codes, self.truth, self.mixtures = decisions, codes, truth, mixtures
        self.known, self.unknown, self._regions = truth >= 0, truth == UNKNOWN, np.maximum(truth, 0)
        if mixtures:
            mixed = np.flatnonzero(truth <= MIXED)
            self._regions[mixed] = len(decisions.classes) + MIXED - truth[mixed]
            self.known[mixed] = np.array([UNKNOWN not in each for each in mixtures])[MIXED - truth[mixed]]
        self.decided, self.cost = self.known & (codes >= FIRST_ANSWER), cost * self.known

    @cached_property
    def _answers(self) -> tuple[Ints, Bools, Bools, Ints]:
        """By fate: the classes that the answer names, whether it is one class, the regions it holds, the one it is."""
        answers, count = self._decisions.answers, len(self._decisions.classes)
        sizes, precise = np.zeros(FIRST_ANSWER + len(answers), int), np.zeros(FIRST_ANSWER + len(answers), bool)
        holds, equals = np.zeros((len(sizes), count + len(self.mixtures)), bool), np.full(len(sizes), -1, np.int32)
        for fate in np.flatnonzero(np.bincount(self.codes)[FIRST_ANSWER:]) + FIRST_ANSWER:
            terms = (answer := answers[fate - FIRST_ANSWER]).terms
            sizes[fate], precise[fate] = len(set().union(*terms)), answer.precise
            holds[fate, [term[0] for term in terms if len(term) == 1]] = True
            holds[fate, count:] = [any({*term} <= {*region} for term in terms) for region in self.mixtures]
            if answer.precise:
                equals[fate] = terms[0][0]
            elif len(terms) == 1 and terms[0] in self.mixtures:
                equals[fate] = count + self.mixtures.index(terms[0])
        return sizes, precise, holds, equals

    @cached_property
    def size(self) -> Ints:
        return self._answers[0][self.codes] * self.known

    @cached_property
    def precise(self) -> Bools:
        return self._answers[1][self.codes] & self.known

    @cached_property
    def contains(self) -> Bools:
        return self._answers[2][self.codes, self._regions] & self.known

    @cached_property
    def exact(self) -> Bools:
        return np.asarray((self._answers[3][self.codes] == self._regions) & self.known)

    def of_class(self, place: int) -> Bools:
        """For the rates of a detector, which has two classes."""
        return np.asarray((self.truth == place) & (len(self._decisions.classes) == 2))

    @property
    def wrong(self) -> Bools:
        return self.decided & ~self.contains

    def utility(self, linear: float) -> Floats:
        """Zaffalon, Corani and Mauá's: a·x − (a − 1)·x² of the discounted accuracy x = 1 / size.

        The right intersection is no hedge, and is not discounted.
        """
        discounted = self.contains / np.maximum(self.size, 1)
        if self.mixtures:
            discounted[self.exact] = 1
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
    "hits": (lambda fates: fates.of_class(0) & fates.exact, lambda fates: fates.of_class(0)),
    "misses": (lambda fates: fates.of_class(0) & fates.wrong & fates.precise, lambda fates: fates.of_class(0)),
    "false_alarms": (lambda fates: fates.of_class(1) & fates.wrong & fates.precise, lambda fates: fates.of_class(1)),
    "unknown_rejected": (lambda fates: fates.unknown & (fates.codes == REJECTED), lambda fates: fates.unknown),
}
"""For each metric, what a row adds to its numerator, and whether the row counts in its denominator."""
