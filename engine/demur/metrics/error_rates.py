"""False accepts and false rejects on one side of a split, in the data and in each resampling of its people."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from demur.arrays import ALL, Bools, Floats, Ints
from demur.belief.masses import Masses
from demur.data.dataset import Sample
from demur.data.trials import GENUINE, IMPOSTOR, TrialSet
from demur.data.trials.similarity import Scored, similarity
from demur.policy.decisions import INVALID, REJECTED, Decisions
from demur.policy.judge import Readings
from demur.verification.curve import Curve
from demur.verification.resampling import DRAWS, Resampling


@dataclass(frozen=True)
class System:
    """The scores of some evidence."""

    curve: Curve
    sign: int
    is_probability: bool
    eer: Floats
    """In the data, then in each draw; NaN unless both kinds of trial have scores."""


@dataclass(frozen=True)
class Errors:
    counts: Floats
    """False accepts, impostor trials, false rejects and genuine trials, of those with a score; × (1 + draws)."""
    failures: tuple[int, int]
    """The genuine trials with no score, and the impostor ones."""


class Side:
    """The dev trials or the test trials."""

    def __init__(self, sample: Sample, seed: int) -> None:
        trials = sample.dataset
        assert isinstance(trials, TrialSet)
        self.sample, self._truth = sample, sample.truth
        self.people = Resampling(trials.claimed[sample.rows], trials.true[sample.rows], trials.people, seed)
        self.systems: dict[str, System] = {}
        self.errors: dict[str, Errors] = {}

    def add_system(self, name: str, readings: Readings) -> None:
        masses: Masses = readings.masses(name, ALL)
        found = similarity(masses)
        curve, eer = found.curve(self._truth), np.full(DRAWS + 1, np.nan)
        if len(curve.genuine) and len(curve.impostor):
            eer = self.people.eer(found.values, self._truth == GENUINE, curve)
        self.systems[name] = System(curve, found.sign, not isinstance(masses, Scored), eer)

    def add_policy(self, name: str, decisions: Decisions) -> None:
        """A trial that is deferred, or answered with both classes, is left for review and is no error."""
        answered: Callable[[int], Bools] = lambda kind: (decisions.sets == (np.arange(2) == kind)).all(axis=1)  # noqa: E731
        genuine, failed = self._truth == GENUINE, decisions.fates == INVALID
        refused, count = answered(IMPOSTOR) | (decisions.fates == REJECTED), self.people.count
        impostors, clients = self._totals - [count(failed & ~genuine), count(failed & genuine)]
        counts = np.array([count(answered(GENUINE) & ~genuine), impostors, count(refused & genuine), clients])
        self.errors[name] = Errors(counts, (int((failed & genuine).sum()), int((failed & ~genuine).sum())))

    @cached_property
    def _totals(self) -> Floats:
        return np.array([self.people.count(self._truth == kind) for kind in (IMPOSTOR, GENUINE)])

    def pairs(self, kind: int) -> tuple[Ints, Ints]:
        """Who is claimed, and who is there, in the trials of one kind."""
        return self.people.claimed[self._truth == kind], self.people.true[self._truth == kind]
