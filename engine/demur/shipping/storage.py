"""Writes and reads `.demur` files."""

import json
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from zipfile import BadZipFile

import numpy as np
from pydantic import ValidationError

from demur.arrays import ALL
from demur.data.tables import as_table
from demur.files import atomic
from demur.policy.judge import Seen
from demur.shipping.archive import Members, pack, unpack
from demur.shipping.fitted import Fitted
from demur.shipping.manifest import NO_MODEL, Manifest, Provenance, upgraded
from demur.shipping.states import decode, encode
from demur_dsl.diagnostics import PolicyError
from demur_dsl.errors import InputError, closest

_MANIFEST = "model.json"


def write_model(fitted: Fitted, provenance: Provenance, path: Path | str) -> None:
    members = Members({_MANIFEST: b""})
    manifest = Manifest(
        provenance=provenance,
        classes=fitted.classes,
        columns=fitted.columns,
        goal=fitted.goal,
        steps=encode(fitted.steps, members),
        models=encode(fitted.models, members),
        plan=fitted.plan,
    )
    # Defaults are written too, so that a later change of one leaves the model as it is.
    members[_MANIFEST] = manifest.model_dump_json(indent=1).encode()
    with atomic(path) as temporary, temporary.open("wb") as file:
        pack(members, file)


def read_model(path: Path | str) -> tuple[Fitted, Provenance]:
    try:
        file = Path(path).open("rb")  # noqa: SIM115  A fault in opening is told apart from one in the content.
    except OSError as error:
        close = closest(Path(path).name, (each.name for each in Path(path).parent.glob("*.demur")))
        hint = f"; did you mean `{close}`?" if close and isinstance(error, FileNotFoundError) else ""
        raise InputError(f"{path}: the model cannot be read: {error.strerror}{hint}") from error
    try:
        with file:
            return _read(file)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except Exception as error:  # Damage can surface as any error, in any of the libraries that parse the file.
        raise InputError(f"{path}: this model is damaged: {_cause(error)}; copy or fit it again") from error


def _read(file: BinaryIO) -> tuple[Fitted, Provenance]:
    if not b"PK".startswith(file.read(2)):
        raise InputError(NO_MODEL)
    members = unpack(file)
    if _MANIFEST not in members:
        raise InputError(f"there is no `{_MANIFEST}` in it, so {NO_MODEL}")
    manifest = upgraded(json.loads(members[_MANIFEST]), members)
    steps, models = decode(manifest.steps, members), decode(manifest.models, members)
    fitted = Fitted(manifest.plan, manifest.classes, manifest.columns, steps, models, manifest.goal)
    _rehearse(fitted)
    return fitted, manifest.provenance


def _rehearse(fitted: Fitted) -> None:
    """Shows a made-up row to every step, so that a state which does not fit fails now, and not amid the output."""
    if not fitted.steps:
        raise ValueError("it holds no steps")
    row = {column: np.array([1 / len(fitted.classes)]) for column in fitted.columns or ["any"]}
    readings = fitted.readings(as_table(row))
    for number, judge in enumerate(fitted.procedure.judges.values(), 1):
        if not judge.ready or (judge.spec.learns and not judge.state):
            raise ValueError(f"what step {number} learned is missing")
        # An estimator may refuse a row so unlike its own, and has been tried on its probes.
        with suppress(PolicyError):
            if not (seen := Seen(judge.spec, readings, ALL)).faults:
                judge.judge(seen)


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"in {_MANIFEST}, at `{'.'.join(map(str, first['loc']))}`: {first['msg']}"
    if isinstance(error, BadZipFile) and "not a zip" in str(error):
        return "it is cut short"
    return f"{error} is missing" if isinstance(error, KeyError) else str(error) or type(error).__name__
