"""`demur.PolicyClassifier`: a policy as a scikit-learn estimator."""

from collections.abc import Mapping
from copy import deepcopy
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.frozen import FrozenEstimator
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from demur.api.estimator_labels import class_names, no_class, places, predicted
from demur.api.estimator_plan import plan_of
from demur.arrays import ALL, Bools, Floats
from demur.belief.gauges import probabilities
from demur.data.assembly import MAX_CLASSES
from demur.data.dataset import Dataset
from demur.data.tables import Table, as_table
from demur.metrics.fates import RATIOS, Fates
from demur.policy.decisions import Decisions
from demur.shipping.fitting import train
from demur.shipping.supplied import supplying
from demur.training.setup import settle_on
from demur_dsl.compiler import warn
from demur_dsl.errors import InputError, listing

_NUMBERS = {"dtype": np.float64, "ensure_all_finite": False}


class PolicyClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier that may answer with a set, reject or defer.

    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> PolicyClassifier("reject by betP below t then argmax betP", params={"t": 0.8}).fit(X, y).decide(X[:1])
    <Decisions: 1 decided>

    `estimator` gives the evidence, and is handed `X` unscaled; by default that is Demur's `svm`. If it is a
    `FrozenEstimator`, or `prefit` is set, it is never fitted, and the rows given to `fit` only set thresholds.
    `goal` tunes `auto` values, as in `"maximise u65 subject to error <= 2%"`. `params` are the values of names in
    the policy, and a search reaches each as `params__NAME`.
    """

    def __init__(
        self,
        policy: str = "argmax betP",
        estimator: Any = None,
        *,
        goal: str | None = None,
        params: Mapping[str, object] | None = None,
        prefit: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.policy, self.estimator, self.goal = policy, estimator, goal
        self.params, self.prefit, self.random_state = params, prefit, random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Rows of one of the `groups` are never on both sides of a split that sets a threshold."""
        values, y = validate_data(self, X, y, **_NUMBERS)
        check_classification_targets(y)
        check_consistent_length(y, groups)
        prefit = self.prefit or isinstance(self.estimator, FrozenEstimator)
        classes = self._classes(y, prefit)
        state = self.random_state
        seed = int(
            state if isinstance(state, Integral) and int(state) >= 0 else check_random_state(state).randint(2**31)
        )
        plan = plan_of(self.policy, self.goal, self.params or {}, seed, self.estimator is not None)
        if self.estimator is not None:
            template = deepcopy(X[:0]) if hasattr(self, "feature_names_in_") else None
            plan = supplying(plan, self.estimator, prefit, classes, template)
        codes = None if groups is None else np.unique(column_or_1d(groups), return_inverse=True)[1]
        dataset = Dataset(self._table(values), places(y, classes), codes)
        setting, warnings = settle_on(plan, class_names(classes), dataset, Path())
        warn(warnings)
        self._fitted = train(setting, plan.policies[0], dataset.everything())
        self.classes_, self.no_class_ = classes, no_class(classes)
        self.learned_, self.goal_ = self._fitted.procedure.learned, self._fitted.goal
        return self

    def decide(self, X: Any) -> Decisions:
        """Each row's outcome, answer and reason."""
        table = self._new_rows(X)
        return self._fitted.decide(table)

    def predict(self, X: Any) -> NDArray[Any]:
        """The class where the answer is one class; else `no_class_`, which is never one of `classes_`."""
        return predicted(self.decide(X), self.classes_)

    def predict_set(self, X: Any) -> Bools:
        """Rows × `classes_`: those that each answer names. None, for a row with no answer."""
        return self.decide(X).sets

    def predict_proba(self, X: Any) -> Floats:
        """Rows × `classes_`: betP of the last evidence that the policy reads. NaN where a row has none."""
        table = self._new_rows(X)
        if not (names := [step.using for step in self._fitted.policy.readings if step.reads == "evidence"]):
            raise InputError("this policy reads no evidence, so it has no probabilities")
        masses = self._fitted.readings(table).masses(str(names[-1]), ALL)
        faults, shares = masses.status.undecidable, probabilities(masses)
        return (np.where(faults.codes > 0, np.nan, shares) if faults else shares).T

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """u65: 1 for the right class, 0.65 for a right pair, 0 for no answer. Rows of other classes do not count."""
        decisions = self.decide(X)
        check_consistent_length(decisions.fates, y, sample_weight)
        fates = Fates(decisions, decisions.fates, places(column_or_1d(y), self.classes_))
        weights = 1.0 if sample_weight is None else np.asarray(sample_weight)
        utility, count = (float((values(fates) * weights).sum()) for values in RATIOS["u65"])
        if not count:
            raise InputError(f"no row counts: the classes are {listing(class_names(self.classes_), 'and')}")
        return utility / count

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        named = self.params if deep and isinstance(self.params, Mapping) else {}
        return {**super().get_params(deep), **{f"params__{name}": value for name, value in named.items()}}

    def set_params(self, **params: Any) -> Self:
        named = {key.removeprefix("params__"): params.pop(key) for key in list(params) if key.startswith("params__")}
        super().set_params(**params)
        if named:
            self.params = {**(self.params or {}), **named}
        return self

    def __sklearn_clone__(self) -> Any:
        twin = super().__sklearn_clone__()
        if self.prefit:
            twin.estimator = deepcopy(self.estimator)  # A clone of it would have forgotten its training.
        return twin

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True  # Such a row is invalid.
        return tags

    def _classes(self, y: NDArray[Any], prefit: bool) -> NDArray[Any]:
        if prefit and not hasattr(self.estimator, "classes_"):
            raise InputError("`prefit` needs an `estimator` that is a fitted classifier, and this has no `classes_`")
        classes = np.asarray(self.estimator.classes_) if prefit else np.unique(y)
        if not 2 <= len(classes) <= MAX_CLASSES:
            found = "only one class" if len(classes) < 2 else f"{len(classes):,} classes"
            raise InputError(f"`y` holds {found}, and a policy takes from 2 to {MAX_CLASSES:,}")
        if (strangers := np.unique(y[places(y, classes) < 0])).size:
            raise InputError(f"`y` holds {listing(class_names(strangers), 'and')}, which the estimator does not know")
        return classes

    def _new_rows(self, X: Any) -> Table:
        check_is_fitted(self)
        return self._table(validate_data(self, X, reset=False, **_NUMBERS))

    def _table(self, values: Floats) -> Table:
        names = getattr(self, "feature_names_in_", [f"x{place}" for place in range(values.shape[1])])
        return as_table(dict(zip(names, values.T, strict=True)), "X")
