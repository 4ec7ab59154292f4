"""Demur: decision policies that answer, hedge, look closer or refuse.

Names are imported when first used, so that `demur --help` loads no numeric library.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from demur.api.estimator import PolicyClassifier
    from demur.api.evaluate import evaluate
    from demur.api.extract import extract
    from demur.api.model import Model, fit, load
    from demur.api.policy import Policy, decide
    from demur.api.study import Comparison, run
    from demur.belief.distance import distance
    from demur.belief.masses import Masses
    from demur.belief.rules import combine
    from demur.belief.rules.discount import discount
    from demur.evidence.margins import svm_margins
    from demur.policy.decisions import Decisions
    from demur.verification import eer
    from demur_dsl.compiler import parse
    from demur_dsl.diagnostics import PolicyError
    from demur_dsl.errors import DemurError, DemurWarning, InputError, TooLargeError

_HOMES = {
    "demur.api.estimator": ("PolicyClassifier",),
    "demur.api.model": ("Model", "fit", "load"),
    "demur.api.evaluate": ("evaluate",),
    "demur.api.extract": ("extract",),
    "demur.api.policy": ("Policy", "decide"),
    "demur.api.study": ("Comparison", "run"),
    "demur.belief.distance": ("distance",),
    "demur.belief.masses": ("Masses",),
    "demur.belief.rules": ("combine",),
    "demur.belief.rules.discount": ("discount",),
    "demur.evidence.margins": ("svm_margins",),
    "demur.policy.decisions": ("Decisions",),
    "demur.verification": ("eer",),
    "demur_dsl.compiler": ("parse",),
    "demur_dsl.diagnostics": ("PolicyError",),
    "demur_dsl.errors": ("DemurError", "DemurWarning", "InputError", "TooLargeError"),
}
__all__ = [
    "Comparison",
    "Decisions",
    "DemurError",
    "DemurWarning",
    "InputError",
    "Masses",
    "Model",
    "Policy",
    "PolicyClassifier",
    "PolicyError",
    "TooLargeError",
    "combine",
    "decide",
    "discount",
    "distance",
    "eer",
    "evaluate",
    "extract",
    "fit",
    "load",
    "parse",
    "run",
    "svm_margins",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return globals().setdefault(name, getattr(import_module(module), name))
    raise AttributeError(f"module 'demur' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
