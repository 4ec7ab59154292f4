"""Compiles the few loops that numpy cannot do quickly. numba is slow to load, so import this only on their path."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Sums may be reordered so that they vectorise; infinities and NaN keep their meaning."""
    options = {"cache": True, "nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}
    return cast(_Function, numba.njit(**options)(function))
