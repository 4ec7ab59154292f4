"""How support vector machines see their rows: as features, or through a kernel that is worked out beforehand."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from demur.arrays import Floats, Ints
from demur.evidence.base import Examples
from demur.evidence.margins import one_versus_one, one_versus_rest
from demur.faults import Faults
from demur.registry import implementation
from demur.setting import Setting, State
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import listing
from demur_dsl.operators.evidence import Svm

_WIDE = 1000
_MOST_ROWS = 5000
"""With many features and few rows, one matrix product is far quicker than libsvm's products pair by pair."""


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
        if features.shape[1] < _WIDE or len(features) > min(_MOST_ROWS, features.shape[1]):
            return {}, examples
        gamma = 1 / (features.shape[1] * float(features.var()) or 1) if self.spec.gamma == "scale" else self.spec.gamma
        state = {"rows": features, "gamma": gamma}
        return state, _KernelRows.of(self.inputs(state, features), examples)

    def inputs(self, state: State, features: Floats) -> Floats:
        if "rows" not in state:
            return features
        products: Floats = features @ state["rows"].T
        if self.spec.kernel == "linear":
            return products
        own, others = (np.einsum("ij,ij->i", each, each) for each in (features, state["rows"]))
        return np.asarray(np.exp(state["gamma"] * np.minimum(2 * products - own[:, None] - others, 0)))

    def faults(self, features: Floats) -> Faults | None:
        return None

    def train(self, examples: Examples) -> State:
        if not isinstance(examples, _KernelRows):
            return self._machines(examples.features, examples.truth, kernel=self.spec.kernel, gamma=self.spec.gamma)
        state = self._machines(examples.features[:, examples.places], examples.truth, kernel="precomputed")
        return {**state, "support": examples.places[state["support"]]}

    def _machines(self, inputs: Floats, truth: Ints, **options: Any) -> State:
        from sklearn.svm import SVC

        options.update(C=self.spec.C, random_state=0)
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
