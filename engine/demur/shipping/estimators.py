"""scikit-learn estimators to skops files and back, with proof that they answer as they did when saved."""

import json
import warnings
from copy import deepcopy
from io import BytesIO
from typing import Any

import numpy as np
import sklearn
import skops.io
from sklearn.exceptions import InconsistentVersionWarning

from demur.arrays import Floats
from demur.setting import State
from demur.shipping.archive import Members, array_bytes, pack, read_array, require_size, unpack
from demur.shipping.indices import drop_search_trees, make_sound
from demur.shipping.trust import nodes, require_trusted, trusted_types
from demur_dsl.errors import InputError

_METHODS = ("predict_proba", "decision_function", "predict", "transform")
_TOLERANCE = 1e-6


def dump_estimator(estimator: Any, probes: Floats | None) -> tuple[bytes, State]:
    """The file, and the other arguments of `load_estimator`."""
    check: State = {"version": sklearn.__version__}
    if probes is not None:
        method = next(name for name in _METHODS if hasattr(estimator, name))
        check |= {"probes": probes, "method": method, "answers": getattr(estimator, method)(probes)}
    try:
        data = _normalised(skops.io.dumps(drop_search_trees(deepcopy(estimator))))
        load_estimator(data, **check)  # What would not open is never written.
    except (ValueError, TypeError) as error:
        raise InputError(f"`{type(estimator).__name__}` cannot be saved with these options: {error}") from error
    return data, check


def load_estimator(
    data: bytes, version: str, probes: Floats | None = None, method: str = "", answers: Floats | None = None
) -> Any:
    data = _normalised(data)
    try:
        with warnings.catch_warnings():
            if probes is not None:  # They tell more than a version number does.
                warnings.simplefilter("ignore", InconsistentVersionWarning)
            estimator = skops.io.loads(data, trusted=sorted(trusted_types()))
        make_sound(estimator, estimator.n_features_in_)
        if probes is not None:
            _require_answers(estimator, probes, method, answers)
    except Exception as error:
        if version == sklearn.__version__:
            raise
        raise InputError(
            f"its estimator was saved under scikit-learn {version}, and does not work the same under "
            f"{sklearn.__version__} ({error}); install scikit-learn=={version}, or fit the model again"
        ) from error
    return estimator


def _require_answers(estimator: Any, probes: Floats, method: str, answers: Any) -> None:
    found = getattr(estimator, method)(probes) if method in _METHODS else None
    if np.shape(found) != np.shape(answers) or not np.allclose(found, answers, _TOLERANCE, _TOLERANCE, True):  # type: ignore[arg-type]
        raise ValueError(f"`{type(estimator).__name__}` does not give the answers that it gave when it was saved")


def _normalised(data: bytes) -> bytes:
    """The same skops file, audited, with counts in place of memory addresses and times.

    That makes its bytes repeat. And as no two nodes share an id, none can stand in for one that was audited.
    """
    given, members = unpack(BytesIO(data)), Members()
    schema = json.loads(given["schema.json"])
    every = list(nodes(schema))
    require_size([(node["file"], len(given[node["file"]])) for node in every if "file" in node])
    for number, node in enumerate(every, 1):
        require_trusted(node)
        node["__id__"] = number
        if "file" in node:
            content, node["file"] = given[node["file"]], f"{number}.npy"
            members[node["file"]] = _without_padding(content)
    members["schema.json"] = json.dumps(schema).encode()
    pack(members, buffer := BytesIO(), compress=False)
    return buffer.getvalue()


def _without_padding(data: bytes) -> bytes:
    """Between the fields of a tree's nodes lies whatever was in memory."""
    if not (array := read_array(data)).dtype.names:
        return data
    clean = np.zeros(array.shape, array.dtype)
    for name in array.dtype.names:
        clean[name] = array[name]
    return array_bytes(clean)
