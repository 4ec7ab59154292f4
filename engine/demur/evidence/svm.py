"""`svm`: binary support vector machines, whose margins become masses and are fused."""

from collections.abc import Iterator

import numpy as np

from demur.arrays import Bools, Floats, Ints, blocks
from demur.belief.gauges import probabilities
from demur.belief.masses import Masses
from demur.evidence.base import Examples, Learner
from demur.evidence.binary import Contests, first_share
from demur.evidence.kernels import Chi2Kernel, Kernel
from demur.evidence.margins import margins, own_margins
from demur.evidence.sharpness import fit_sharpness
from demur.registry import implements
from demur.setting import Setting, State
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import TooLargeError
from demur_dsl.operators.evidence import Svm

_MOST_MARGINS = 4_000_000


@implements(Svm)
class SvmLearner(Learner[Svm]):
    def __init__(self, spec: Svm, setting: Setting) -> None:
        super().__init__(spec, setting)
        self.printed = spec.mass == "printed"
        self._kernel = (Chi2Kernel if spec.kernel == "chi2" else Kernel)(spec, setting)
        if spec.combine not in {"dempster", "conjunctive"}:
            contests = self._contests(np.arange(self.frame.size))
            try:
                contests.fuse(np.empty((contests.count, 0)), 0.5, spec.combine)
            except TooLargeError as error:
                message, _, way_out = str(error).partition("; ")
                raise PolicyError(spec.say(Code.TOO_LARGE, message, way_out, at="combine")) from None

    def fit(self, examples: Examples) -> State:
        kernel, examples = self._kernel.fit(examples)
        trials, accuracies, count = [], [], 0
        for fit, held in examples.trials(self.setting.seed):
            machine = self.machine(fit)
            contests = self._contests(machine["present"])
            right, total = np.zeros((2, contests.count))
            for entered, first, values in self._own_margins(machine, held):
                right[entered] += ((values >= 0) == first[:, None]).sum(axis=1)
                total[entered] += values.shape[1]
            accuracies.append((right[total > 0] / total[total > 0]).mean())
            count += len(held.truth)
            some = slice(None, None, len(held.truth) * contests.count // _MOST_MARGINS + 1)
            trials.append(((contests, _relative(machine, held.features[some])), held.truth[some]))
        reliability = (float(np.mean(accuracies)) * count + 1) / (count + 2)

        def fused(trial: tuple[Contests, Floats], sharpness: float) -> Floats:
            return probabilities(trial[0].fuse(first_share(trial[1] * sharpness), reliability))

        sharpness = 1.0 if self.printed else fit_sharpness(trials, fused, 0.25, 16)
        return self._kernel.finish(kernel, self.machine(examples)) | {
            "reliability": reliability,
            "sharpness": sharpness,
        }

    def refit(self, examples: Examples, whole: State) -> State:
        kernel, examples = self._kernel.fit(examples)
        kept = {key: whole[key] for key in ("reliability", "sharpness")}
        return self._kernel.finish(kernel, self.machine(examples)) | kept

    def weigh(self, state: State, features: Floats) -> Masses:
        contests, parts = self._contests(state["present"]), []
        # Enough rows for quick matrix products, unless the margins of so many pairs would fill the memory.
        least = min(192, _MOST_MARGINS // contests.count + 1)
        for rows in [*blocks(len(features), contests.count // 16, least)] or [slice(0)]:
            relative = _relative(state, self._kernel.inputs(state, features[rows]))
            shares = first_share(relative * state["sharpness"], self.printed)
            parts.append(contests.fuse(shares, state["reliability"], self.spec.combine))
        masses = parts[0] if len(parts) == 1 else type(parts[0]).stack(parts)
        return masses.with_faults(self._kernel.faults(features))

    def machine(self, examples: Examples) -> State:
        """The trained machines, with λ: the mean size of each one's negative and positive training margins."""
        present, state = np.unique(examples.truth), self._kernel.train(examples)
        state["present"] = present
        sums, counts = np.zeros((2, 2, self._contests(present).count))
        for entered, _, values in self._own_margins(state, examples):
            sides = np.array([values < 0, values >= 0])
            sums[:, entered] += (sides * abs(values)).sum(axis=2)
            counts[:, entered] += values.shape[1] if self.printed else sides.sum(axis=2)
        state["lambdas"] = np.where(sums > 1e-12, sums / np.maximum(counts, 1), 1)
        return state

    def _contests(self, present: Ints) -> Contests:
        return Contests(self.frame, self.setting.plan.overlap, present, self.spec.strategy == "ovo")

    def _own_margins(self, machine: State, examples: Examples) -> Iterator[tuple[Ints, Bools, Floats]]:
        """Class by class: its contests, whether it is their first side, and its rows' margins in them."""
        contests = self._contests(machine["present"])
        for place, label in enumerate(contests.present):
            entered, first = contests.sides(label)
            own = np.flatnonzero(examples.truth == label)
            for rows in blocks(len(own), len(entered), least=1024):
                yield entered, first, own_margins(machine, examples.features[own[rows]], place, entered)


def _relative(machine: State, features: Floats) -> Floats:
    values = margins(machine, features)
    negative, positive = machine["lambdas"][:, :, None]
    return np.asarray(values / np.where(values >= 0, positive, negative))
