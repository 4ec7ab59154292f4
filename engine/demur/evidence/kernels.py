"""How support vector machines see their rows: as features, or through a kernel that is worked out beforehand."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from demur.arrays import Floats, Ints
from demur.evidence.base import Examples
from demur.evidence.margins import on_features, one_versus_one, one_versus_rest, radial
from demur.faults import Faults
from demur.registry import implementation
from demur.setting import Setting, State
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import listing
from demur_dsl.operators.evidence import Svm

_MOST_ROWS = 5000
_ROWS_A_FEATURE = 150
"""Unless the rows far outnumber the features, one matrix product is quicker than libsvm's products pair by pair."""


@dataclass(frozen=True)
class _KernelRows(Examples):
    """The features are the kernel against all the training rows, so that every trial shares one matrix."""

    places: Ints
    """The column of each row."""

    def take(self, rows: Ints) -> "_KernelRows":
        taken = super().take(rows)
        return _KernelRows(taken.features, taken.truth, taken.groups, self.places[rows])

    @staticmethod
    def of(matrix: Floats, examples: Examples) -> "_KernelRows":
        return _KernelRows(matrix, examples.truth, examples.groups, np.arange(len(matrix)))


class Kernel:
    """The linear or the radial one."""

    def __init__(self, spec: Svm, setting: Setting) -> None:
        self.spec, self.setting = spec, setting

    def fit(self, examples: Examples) -> tuple[State, Examples]:
        """What it learns, and the examples as the machines take them."""
        features = examples.features
        passes = 1 if self.spec.strategy == "ovo" else self.setting.frame().size
        if len(features) > min(_MOST_ROWS, _ROWS_A_FEATURE * features.shape[1] * passes):
            return {}, examples
        gamma = 1 / (features.shape[1] * float(features.var()) or 1) if self.spec.gamma == "scale" else self.spec.gamma
        state = {"rows": features, "gamma": gamma}
        matrix = features @ features.T if self.spec.kernel == "linear" else radial(features, gamma)
        return state, _KernelRows.of(matrix, examples)

    def finish(self, learned: State, machines: State) -> State:
        """Machines that were trained on the kernel's matrix, in the form that takes features."""
        return on_features(machines, learned["rows"], self.spec.kernel, learned["gamma"]) if learned else machines

    def inputs(self, state: State, features: Floats) -> Floats:
        return features

    def faults(self, features: Floats) -> Faults | None:
        return None

    def train(self, examples: Examples) -> State:
        if not isinstance(examples, _KernelRows):
            return self._machines(examples.features, examples.truth, kernel=self.spec.kernel, gamma=self.spec.gamma)
        whole = len(examples.places) == examples.features.shape[1]
        matrix = examples.features if whole else examples.features.take(examples.places, axis=1)
        state = self._machines(matrix, examples.truth, kernel="precomputed")
        return {**state, "support": examples.places[state["support"]]}

    def _machines(self, inputs: Floats, truth: Ints, **options: Any) -> State:
        from sklearn import config_context
        from sklearn.svm import SVC

        options.update(C=self.spec.C, random_state=0)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            if self.spec.strategy == "ovo":
                return one_versus_one(SVC(**options).fit(inputs, truth))
            return one_versus_rest([SVC(**options).fit(inputs, truth == each) for each in np.unique(truth)], inputs)


class Chi2Kernel(Kernel):
    def fit(self, examples: Examples) -> tuple[State, Examples]:
        from demur.evidence.chi2 import fit_chi2

        widths = self._widths(examples.features.shape[1])
        if (lowest := examples.features.min(axis=0)).min() < 0:
            view = self.spec.using[np.searchsorted(np.cumsum(widths), lowest.argmin(), side="right")]
            message = f"`kernel=chi2` takes histograms, and `{view}` has negative values, down to {lowest.min():.4g}"
            raise PolicyError(self.spec.say(Code.DATA, message, "use `kernel=rbf` for these features", at="kernel"))
        state, matrix = fit_chi2(examples.features, widths, None if self.spec.gamma == "scale" else self.spec.gamma)
        return state, _KernelRows.of(matrix, examples)

    def finish(self, learned: State, machines: State) -> State:
        return {**learned, **machines}

    def inputs(self, state: State, features: Floats) -> Floats:
        from demur.evidence.chi2 import chi2_kernel

        return chi2_kernel(state, features)

    def faults(self, features: Floats) -> Faults | None:
        return Faults.where(features.min(axis=1) < 0, "a feature is negative, and `kernel=chi2` takes histograms")

    def _widths(self, total: int) -> list[int]:
        """Of the joined views. One whose width only the data knows has the columns that the others leave."""
        specs = {each.name: each.extractor for each in self.setting.plan.features}
        widths = {name: implementation(specs[name])(specs[name], self.setting).width for name in self.spec.using}
        if len(untold := [name for name, width in widths.items() if width is None]) > 1:
            message = f"`kernel=chi2` weighs each view apart, and can join only one of {listing(untold, 'and')}"
            hint = "name all their columns in one `features`, or train an `svm` on each and `combine` them"
            raise PolicyError(self.spec.say(Code.MISPLACED, message, hint, at="using"))
        return [width or total - sum(filter(None, widths.values())) for width in widths.values()]
