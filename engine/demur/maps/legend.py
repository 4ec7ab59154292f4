"""The values of a label raster, and what each stands for."""

from dataclasses import dataclass

import numpy as np

from demur.arrays import Ints
from demur.policy.decisions import DEFERRED, INVALID, OUTCOMES, REJECTED, Decisions

Terms = tuple[tuple[int, ...], ...]
UNCOVERED = "no tile"
_OUTCOMES = (REJECTED, DEFERRED, INVALID)


@dataclass(frozen=True)
class Entry:
    outcome: str
    decision: str | None = None
    terms: Terms = ()
    """The answer as a union of intersections of classes."""

    @property
    def is_class(self) -> bool:
        return sum(map(len, self.terms)) == 1

    @property
    def order(self) -> tuple[object, ...]:
        """Classes, unions, intersections, unions of those, and last the outcomes with no answer."""
        return not self.terms, max(map(len, self.terms), default=0), len(self.terms), self.terms, self.outcome

    def __str__(self) -> str:
        return self.decision or f"({self.outcome})"


class Legend:
    """0 is for pixels in no tile. The classes and outcomes follow, the same on every map of a model; then the sets."""

    def __init__(self, classes: tuple[str, ...]) -> None:
        self.entries = [
            Entry(UNCOVERED),
            *(Entry("decided", name, ((place,),)) for place, name in enumerate(classes)),
            *(Entry(OUTCOMES[fate]) for fate in _OUTCOMES),
        ]
        self._values = {entry.terms: value for value, entry in enumerate(self.entries) if entry.terms}
        self._of_outcomes = len(classes) + 1 + np.argsort(_OUTCOMES)

    def values(self, decisions: Decisions) -> Ints:
        """One for each row. A set that is new to the legend joins it."""
        of_fate = np.r_[self._of_outcomes, np.zeros(len(decisions.answers), int)]
        for fate in np.unique(decisions.fates[decisions.fates >= len(_OUTCOMES)]).tolist():
            answer = decisions.answers[fate - len(_OUTCOMES)]
            of_fate[fate] = self._values.setdefault(answer.terms, len(self.entries))
            if of_fate[fate] == len(self.entries):
                self.entries.append(Entry("decided", str(answer), answer.terms))
        return np.asarray(of_fate[decisions.fates])
