"""`threshold` and `closest_histogram`: evidence for the class whose mean is closest in squared distance.

On one feature that is a threshold halfway between the means. On a histogram it is the quadratic criterion.
"""

from abc import abstractmethod

import numpy as np

from demur.arrays import Floats, Ints
from demur.belief.gauges import probabilities
from demur.belief.masses import Masses
from demur.evidence.base import Examples, Learner, Spec
from demur.evidence.binary import Contests, first_share
from demur.evidence.sharpness import fit_sharpness
from demur.registry import implements
from demur.setting import State
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.operators.textures import ClosestHistogram, Detector, GreyThreshold


class Closest(Learner[Spec]):
    """Evidence from the signed differences between a row's distances to the classes."""

    @abstractmethod
    def references(self, examples: Examples) -> State:
        """What distances are measured to, with the classes that are `present`."""

    @abstractmethod
    def distances(self, state: State, features: Floats) -> Floats:
        """Classes × rows."""

    def typical(self, features: Floats) -> Floats:
        """The training rows that set the unit of the differences."""
        return features

    def fit(self, examples: Examples) -> State:
        trials, right, count = [], 0, 0
        for fit, held in examples.trials(self.setting.seed):
            state = self._measured(fit)
            distances = self.distances(state, held.features) / state["lambda"]
            own = distances[state["present"].searchsorted(held.truth), np.arange(len(held.truth))]
            right, count = right + np.sum(own < distances) / (len(distances) - 1), count + len(own)
            trials.append(((state["present"], distances), held.truth))
        reliability = float((right + 1) / (count + 2))

        def fused(trial: tuple[Ints, Floats], sharpness: float) -> Floats:
            return probabilities(self._fused(trial[0], trial[1] * sharpness, reliability))

        return self.refit(examples, {"reliability": reliability, "sharpness": fit_sharpness(trials, fused, 0.05, 16)})

    def refit(self, examples: Examples, whole: State) -> State:
        return {**self._measured(examples), "reliability": whole["reliability"], "sharpness": whole["sharpness"]}

    def weigh(self, state: State, features: Floats) -> Masses:
        distances = self.distances(state, features) * (state["sharpness"] / state["lambda"])
        return self._fused(state["present"], distances, state["reliability"])

    def _measured(self, examples: Examples) -> State:
        """With one λ for all the pairs and both signs, the closest class is always the most believed."""
        state = self.references(examples)
        gaps = np.diff(np.sort(self.distances(state, self.typical(examples.features)), axis=0)[:2], axis=0)
        return {**state, "lambda": float(gaps.mean()) or 1.0}

    def _fused(self, present: Ints, distances: Floats, reliability: float) -> Masses:
        first, second = np.triu_indices(len(distances), 1)
        contests = Contests(self.frame, self.setting.plan.overlap, present, pairwise=True)
        return contests.fuse(first_share(distances[second] - distances[first]), reliability)


@implements(GreyThreshold)
@implements(ClosestHistogram)
class ClosestMean(Closest[Detector]):
    def references(self, examples: Examples) -> State:
        if isinstance(self.spec, GreyThreshold) and (width := examples.features.shape[1]) != 1:
            hint = "give it the mean grey level alone: `features grey = moments with order=1`"
            raise PolicyError(self.spec.say(Code.DATA, f"a threshold takes one feature, and there are {width}", hint))
        present = np.unique(examples.truth)
        means = np.array([examples.features[examples.truth == label].mean(axis=0) for label in present])
        return {"present": present, "means": means}

    def distances(self, state: State, features: Floats) -> Floats:
        """The squared distance, less a term that all the classes share."""
        origin = state["means"].mean(axis=0)
        means = state["means"] - origin
        return np.asarray((means**2).sum(axis=1)[:, None] - 2 * means @ (features - origin).T)
