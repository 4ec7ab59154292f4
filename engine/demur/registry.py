"""Pairs each operator model with the class that runs it."""

from collections.abc import Callable
from typing import Any, TypeVar

from demur_dsl.errors import InputError
from demur_dsl.operators.base import Operator

_IMPLEMENTATIONS: dict[type[Operator], Any] = {}
_Implementation = TypeVar("_Implementation")


def implements(model: type[Operator]) -> Callable[[_Implementation], _Implementation]:
    def register(implementation: _Implementation) -> _Implementation:
        _IMPLEMENTATIONS[model] = implementation
        return implementation

    return register


def implementation(spec: Operator) -> Any:
    if type(spec) not in _IMPLEMENTATIONS:
        raise InputError(f"`{spec.op}` has a model and no implementation; its plug-in must register one")
    return _IMPLEMENTATIONS[type(spec)]
