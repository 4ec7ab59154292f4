"""Any operator's state as JSON, in which an object with one `$` key stands for what JSON cannot hold."""

from math import isfinite
from typing import Any

import numpy as np

from demur.shipping.archive import Members, array_bytes, read_array
from demur_dsl.errors import InputError


def encode(value: Any, members: Members, probes: Any = None) -> Any:
    """Arrays and estimators go into `members`. An estimator is tried on the `probes` of the state that holds it."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not isfinite(value):
        return {"$float": str(value)}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list | tuple):
        return [encode(each, members, probes) for each in value]
    if isinstance(value, dict):
        pairs = [[key, encode(each, members, value.get("probes", probes))] for key, each in value.items()]
        plain = all(isinstance(key, str) and not key.startswith("$") for key in value)
        return dict(pairs) if plain else {"$pairs": pairs}
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return {"$array": _add(members, "arrays/{}.npy", array_bytes(value))}
    if hasattr(value, "get_params"):
        from demur.shipping.estimators import dump_estimator

        data, check = dump_estimator(value, probes)
        return {"$estimator": {"member": _add(members, "estimators/{}.skops", data), **encode(check, members)}}
    raise InputError(f"a model holds arrays, JSON values and scikit-learn estimators, not a `{type(value).__name__}`")


def decode(value: Any, members: Members) -> Any:
    match value:
        case {"$float": text}:
            return float(text)
        case {"$pairs": pairs}:
            return {key: decode(each, members) for key, each in pairs}
        case {"$array": name}:
            return read_array(_take(members, name))
        case {"$estimator": {"member": name, **check}}:
            from demur.shipping.estimators import load_estimator

            return load_estimator(_take(members, name), **decode(check, members))
        case dict():
            return {key: decode(each, members) for key, each in value.items()}
        case list():
            return [decode(each, members) for each in value]
    return value


def _add(members: Members, pattern: str, data: bytes) -> str:
    members[name := pattern.format(len(members))] = data
    return name


def _take(members: Members, name: str) -> bytes:
    """Each member is read once, so that a file cannot multiply its size by naming one many times."""
    data = members[name]
    del members[name]
    return data
