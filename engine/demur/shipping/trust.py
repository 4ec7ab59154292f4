"""What a model file may make skops build. skops alone would trust every estimator, and numpy's functions too."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from demur.evidence.classifier import classifiers
from demur_dsl.errors import InputError

_TREE = "sklearn.tree._tree.Tree"
_VALUES = {
    "builtins": "bool dict float int list slice str tuple",
    "numpy": "bool float32 float64 int8 int16 int32 int64 ndarray uint8 uint16 uint32 uint64",
    "numpy.random._generator": "Generator",
    "numpy.random.mtrand": "RandomState",
}
_LOSSES = {
    "sklearn._loss._loss": "CyExponentialLoss CyHalfBinomialLoss CyHalfMultinomialLoss CyHalfSquaredError CyHuberLoss",
    "sklearn.linear_model._sgd_fast": "EpsilonInsensitive Hinge ModifiedHuber SquaredEpsilonInsensitive SquaredHinge",
}
_PARTS = {
    "sklearn._loss.link": "HalfLogitLink Interval LogitLink MultinomialLogit",
    "sklearn._loss.loss": "ExponentialLoss HalfBinomialLoss HalfMultinomialLoss",
    "sklearn.calibration": "_CalibratedClassifier _SigmoidCalibration _TemperatureScaling",
    "sklearn.ensemble._hist_gradient_boosting.binning": "_BinMapper",
    "sklearn.ensemble._hist_gradient_boosting.predictor": "TreePredictor",
    "sklearn.gaussian_process._gpc": "_BinaryGaussianProcessClassifierLaplace",
    "sklearn.gaussian_process.kernels": "ConstantKernel Product RBF",
    "sklearn.isotonic": "IsotonicRegression",
    "sklearn.multiclass": "OneVsOneClassifier OneVsRestClassifier",
    "sklearn.neighbors._unsupervised": "NearestNeighbors",
    "sklearn.neural_network._stochastic_optimizers": "AdamOptimizer SGDOptimizer",
    "sklearn.preprocessing._label": "LabelBinarizer LabelEncoder",
    "sklearn.tree._classes": "DecisionTreeRegressor",
}
_VALUE_LOADERS = "Dict Json List NdArray RandomGenerator RandomState Slice Tuple Type"


def _names(table: dict[str, str]) -> set[str]:
    return {f"{module}.{name}" for module, names in table.items() for name in names.split()}


@cache
def _by_loader() -> dict[str, set[str]]:
    """A type is trusted only with the loader that it is saved by: another would call it in another way."""
    named = {f"{each.__module__}.{each.__name__}" for each in classifiers().values()}
    values = {f"{loader}Node": _names(_VALUES) for loader in _VALUE_LOADERS.split()}
    return {**values, "ObjectNode": named | _names(_PARTS), "LossNode": _names(_LOSSES), "TreeNode": {_TREE}}


def trusted_types() -> set[str]:
    return set().union(*_by_loader().values())


def nodes(value: Any) -> Iterator[dict[str, Any]]:
    """Everything in a skops schema that would be built."""
    if isinstance(value, dict) and "__loader__" in value:
        yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from nodes(each)


def require_trusted(node: dict[str, Any]) -> None:
    if (name := f"{node['__module__']}.{node['__class__']}") not in _by_loader().get(node["__loader__"], ()):
        raise InputError(f"it holds a `{name}`, which is not among the types that Demur trusts")
    # The constructor of a tree reads one class count for each output, unchecked.
    if name == _TREE and node["__reduce__"]["args"]["content"][2]["content"] != "1":
        raise ValueError("a tree has more than one output")
