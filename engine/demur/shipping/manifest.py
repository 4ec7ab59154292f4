"""`model.json`, the readable part of a model file, and the history of its format."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, ConfigDict

from demur.shipping.archive import Members
from demur.shipping.fitted import GoalOutcome
from demur_dsl.errors import InputError
from demur_dsl.plan import Plan

FORMAT = "demur model"
FORMAT_VERSION = 1
NO_MODEL = "this is not a Demur model; `demur fit` writes one"

MIGRATIONS: dict[int, Callable[[dict[str, Any], Members], None]] = {}
"""`MIGRATIONS[n]` rewrites the manifest and members of format n, in place, as those of format n + 1.

Whoever renames or reshapes a field of a plan, a key of a state or a field below raises `FORMAT_VERSION` and adds one
here. The files in tests/shipping/frozen/ must go on opening, and are never written again.
"""


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Provenance(_Part):
    """Where a model came from. No decision depends on it."""

    versions: dict[str, str]
    file: str
    text: str
    params: dict[str, str]
    data: str
    sha256: str
    rows: int


class Manifest(_Part):
    format: str = FORMAT
    format_version: int = FORMAT_VERSION
    provenance: Provenance
    classes: tuple[str, ...]
    columns: tuple[str, ...]
    goal: GoalOutcome | None
    steps: list[dict[str, Any]]
    models: dict[str, dict[str, Any]]
    plan: Plan


def upgraded(written: Any, members: Members) -> Manifest:
    """The manifest of any released format, in today's."""
    if not isinstance(written, dict) or written.get("format") != FORMAT:
        raise InputError(NO_MODEL)
    if type(version := written.get("format_version")) is not int or version < 1:
        raise ValueError("it has no format version")
    if version > FORMAT_VERSION:
        raise InputError(
            f"this model has format {version}, and this version of Demur reads formats up to {FORMAT_VERSION}; "
            "upgrade Demur"
        )
    for each in range(version, FORMAT_VERSION):
        MIGRATIONS[each](written, members)
    return Manifest.model_validate({**written, "format_version": FORMAT_VERSION})
