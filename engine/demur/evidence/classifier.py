"""`classifier`: any scikit-learn classifier, by name."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cache
from importlib import import_module
from threading import Lock
from typing import Any

import numpy as np

from demur.arrays import Floats, Ints
from demur.belief.masses import Masses
from demur.evidence.base import Examples, Learner, softmax
from demur.evidence.sharpness import fit_sharpness
from demur.registry import implements
from demur.setting import State
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import suggest
from demur_dsl.operators.evidence import Classifier

_MODULES = (
    "ensemble linear_model svm neighbors tree naive_bayes discriminant_analysis neural_network gaussian_process "
    "dummy semi_supervised calibration"
)
_ONE_AT_A_TIME = Lock()
"""libsvm and liblinear draw from one global generator, so two fits at once would not repeat."""
_LARGEST = float(np.finfo(np.float32).max)
"""Trees refuse a whole batch for one value past this."""
_PROBES = 16


@cache
def classifiers() -> dict[str, Any]:
    from sklearn.base import ClassifierMixin

    members = (item for name in _MODULES.split() for item in vars(import_module(f"sklearn.{name}")).items())
    return {
        name: member
        for name, member in members
        if isinstance(member, type)
        and issubclass(member, ClassifierMixin)
        and hasattr(member, "fit")
        and not name.startswith("_")
    }


def build(spec: Classifier, seed: int) -> Any:
    """The unfitted estimator. Its options are plain values, so a policy can run no code through them."""
    name = next((name for name in classifiers() if name.casefold() == spec.name.casefold()), None)
    if name is None:
        message = f"scikit-learn has no classifier `{spec.name}`"
        raise PolicyError(spec.say(Code.UNKNOWN_NAME, message, suggest(spec.name, classifiers()), at="name"))
    try:
        estimator = classifiers()[name]()
        estimator._validate_params()
    except TypeError:
        message = f"`{name}` is built from other estimators, which a policy cannot name"
        raise PolicyError(spec.say(Code.MISSING, message, "fuse evidence with `combine`", at="name")) from None
    known = {parameter.casefold(): parameter for parameter in estimator.get_params()}
    estimator.set_params(**({"random_state": seed} if "random_state" in known else {}))
    for option, value in spec.settings:
        place = f"settings.{option}"
        if option.casefold() not in known:
            message = f"`{name}` has no option `{option}`"
            raise PolicyError(spec.say(Code.UNKNOWN_OPTION, message, suggest(option, known.values()), at=place))
        try:
            estimator.set_params(**{known[option.casefold()]: value})._validate_params()
        except ValueError as error:
            raise PolicyError(spec.say(Code.OUT_OF_RANGE, str(error), at=place)) from None
    return estimator


@implements(Classifier)
class EstimatorLearner(Learner[Classifier]):
    def fit(self, examples: Examples) -> State:
        state = self.refit(examples, {})
        if not hasattr(state["estimator"], "predict_proba"):
            trials = [
                (self.scores(self.fitted(fit), held.features), np.searchsorted(np.unique(fit.truth), held.truth))
                for fit, held in examples.trials(self.setting.seed)
            ]
            state["sharpness"] = calibrate(trials)
        return {**state, "probes": _probes(state["estimator"], examples.features)}

    def refit(self, examples: Examples, whole: State) -> State:
        kept = {"sharpness": whole["sharpness"]} if "sharpness" in whole else {}
        return {"estimator": self.fitted(examples), "present": np.unique(examples.truth), **kept}

    def weigh(self, state: State, features: Floats) -> Masses:
        if not len(features):
            return self.masses(np.empty((self.frame.size, 0)))
        values, estimator = np.zeros((len(features), self.frame.size)), state["estimator"]
        if "sharpness" in state:
            return self.bayesian(softmax(self.scores(estimator, features) * state["sharpness"]), state["present"])
        values[:, state["present"]] = self._ask(estimator.predict_proba, features)
        return Masses(values, self.frame.classes, self.frame.classes, self.setting.plan.overlap)

    def scores(self, estimator: Any, features: Floats) -> Floats:
        """Classes × rows, higher for a likelier class."""
        if not hasattr(estimator, "decision_function"):
            return np.asarray(np.equal.outer(estimator.classes_, self._ask(estimator.predict, features)), np.float64)
        values, count = self._ask(estimator.decision_function, features), len(estimator.classes_)
        if values.ndim == 1:
            return np.asarray(np.vstack([-values, values]) / 2)
        if values.shape[1] != count or getattr(estimator, "decision_function_shape", None) == "ovo":
            raise self._fault("must score each class, not each pair: set `decision_function_shape` to `ovr`")
        return np.asarray(values.T)

    def unfitted(self) -> Any:
        return build(self.spec, self.setting.seed)

    def inputs(self, features: Floats) -> Any:
        """The rows as the estimator takes them."""
        return features.clip(-_LARGEST, _LARGEST)

    def labels(self, truth: Ints) -> Any:
        return truth

    def fitted(self, examples: Examples) -> Any:
        estimator = self.unfitted()
        shares_generator = type(estimator).__module__.startswith(("sklearn.svm", "sklearn.linear_model", "sklearn.cal"))
        try:
            with _ONE_AT_A_TIME if shares_generator else nullcontext():
                return estimator.fit(self.inputs(examples.features), self.labels(examples.truth))
        except (ValueError, TypeError, np.linalg.LinAlgError) as error:
            raise self._fault(f"cannot be trained: {error}") from None

    def _ask(self, method: Callable[[Any], Any], features: Floats) -> Any:
        try:
            return np.asarray(method(self.inputs(features)))
        except (ValueError, IndexError) as error:
            raise self._fault(f"cannot score these rows: {error}") from None

    def _fault(self, cause: str) -> PolicyError:
        return PolicyError(self.spec.say(Code.DATA, f"`{self.spec.name}` {cause}"))


def calibrate(trials: Sequence[tuple[Floats, Ints]]) -> float:
    """The factor on held-out scores whose softmax is as sure as it is right."""
    return fit_sharpness(trials, lambda values, sharpness: softmax(values * sharpness), 1e-2, 1e2)


def _probes(estimator: Any, features: Floats) -> Floats:
    """Rows on which a loaded copy must answer as this one does. Each cell is drawn alone, so no row is given away."""
    if hasattr(estimator, "radius_neighbors"):
        return features[:_PROBES]  # It holds them all anyway, and refuses a row that is far from each.
    rows = np.random.default_rng(0).integers(len(features), size=(_PROBES, features.shape[1]))
    return np.take_along_axis(features, rows, axis=0)
