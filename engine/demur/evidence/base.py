"""The three kinds of evidence: learned from features, read from columns, or derived from other evidence."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from demur.arrays import Floats, Ints
from demur.belief.masses import Masses
from demur.belief.status import Status
from demur.data.splits import inner_folds
from demur.setting import Setting, State
from demur_dsl.operators.evidence import Source

Spec = TypeVar("Spec", bound=Source)

_ENOUGH_HELD_OUT = 400


@dataclass(frozen=True)
class Examples:
    """Training rows, with two classes or more among them."""

    features: Floats
    truth: Ints
    groups: Ints | None

    def take(self, rows: Ints) -> "Examples":
        return Examples(self.features[rows], self.truth[rows], None if self.groups is None else self.groups[rows])

    def trials(self, seed: int) -> list[tuple["Examples", "Examples"]]:
        """Rows to fit on and rows held out, for setting a constant or two: only as many fifths as that needs.

        Where no split leaves two classes to fit on, the training rows themselves have to serve.
        """
        trials: list[tuple[Examples, Examples]] = []
        for fit, held in inner_folds(self.truth, self.groups, 5, seed):
            seen = held[np.isin(self.truth[held], self.truth[fit])]
            if len(np.unique(self.truth[fit])) > 1 and seen.size:
                trials.append((self.take(fit), self.take(seen)))
            if sum(len(each.truth) for _, each in trials) >= _ENOUGH_HELD_OUT:
                break
        return trials or [(self, self)]


class Weigher(Generic[Spec]):
    def __init__(self, spec: Spec, setting: Setting) -> None:
        self.spec, self.setting, self.frame = spec, setting, setting.frame()

    def masses(self, weights: Floats, status: Status | None = None) -> Masses:
        """From weights on the classes and, if there is one more line of them, on Θ."""
        elements = (*self.frame.singles, self.frame.theta)[: len(weights)]
        return Masses.of(self.frame, self.setting.plan.overlap, elements, weights, status or Status())


class Learner(Weigher[Spec], ABC):
    """Features come standardised and sound. A class may be absent from the training rows."""

    @abstractmethod
    def fit(self, examples: Examples) -> State: ...

    def refit(self, examples: Examples, whole: State) -> State:
        """Trains on part of the rows that gave `whole`, for out-of-fold evidence.

        The few constants that set the scale of the masses are best kept: a threshold must mean the same on both.
        """
        return self.fit(examples)

    @abstractmethod
    def weigh(self, state: State, features: Floats) -> Masses: ...

    def bayesian(self, probabilities: Floats, present: Ints) -> Masses:
        """From the probabilities of the classes that were `present` in training, × rows."""
        weights = np.zeros((self.frame.size, probabilities.shape[1]))
        weights[present] = probabilities
        return self.masses(weights)


class Derived(Weigher[Spec], ABC):
    @abstractmethod
    def derive(self, inputs: Sequence[Masses]) -> Masses: ...


def softmax(logits: Floats) -> Floats:
    """Of classes × rows."""
    powers = np.exp(logits - logits.max(axis=0))
    powers /= powers.sum(axis=0)
    return np.asarray(powers)
