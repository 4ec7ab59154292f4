"""Rows with the columns that label and group them, as a `data` statement names them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from demur.data.tables import Table
from demur.data.tables.label_column import usual_label
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import suggest
from demur_dsl.operators import data as specs
from demur_dsl.operators.base import Operator

if TYPE_CHECKING:
    from demur.data.images import Images

BACKGROUND = "background"
"""The label of what lies in no box."""
LABEL_COLUMNS = ("label", "class", "target", "truth")


@dataclass(frozen=True)
class Labelled:
    """What a loader gives: rows, and the columns that hold their labels and groups."""

    table: Table
    label: str
    group: str | None = None
    images: "Images | None" = None
    mixed: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The labels that stand for several labels together."""
    shown: tuple[str, ...] = ()


def existing(spec: Operator, at: str, folder: Path) -> Path:
    """The path that a field of a statement names."""
    path: Path = folder / getattr(spec, at)
    if not path.exists():
        near = [each.name for each in path.parent.glob("*")] if path.parent.is_dir() else []
        hint = suggest(path.name, near) if near else ""
        hint = hint if hint.startswith("did") else "a path starts at the policy file's folder, or at `--data-dir`"
        kind = "file" if path.suffix or isinstance(spec, specs.Table) else "folder"
        raise PolicyError(spec.say(Code.DATA, f"there is no {kind} `{path}`", hint, at=at))
    return path


def labelled(table: Table, spec: specs.Table | specs.Images, usual: Sequence[str] = LABEL_COLUMNS) -> Labelled:
    """Finds the columns that a `data` statement names. If it names no label, one of the `usual` columns holds it."""
    for at, name in (("label", spec.label), ("group", spec.group)):
        if name is not None and table.locate(name) is None:
            hint = suggest(name, table.columns) if table.headed else "with no header, columns are named 1, 2, ..."
            raise PolicyError(spec.say(Code.DATA, f"{table.name} has no column `{name}`", hint, at=at))
    named = [table.locate(spec.label)] if spec.label else list(map(table.find, usual))
    labels = list(filter(None, named if any(named) else [usual_label(table)]))
    if len(labels) != 1:
        message = f"which column of {table.name} holds the labels?"
        raise PolicyError(spec.say(Code.DATA, message, f'say so: `with label="{(labels or table.columns)[-1]}"`'))
    return Labelled(table, labels[0], spec.group and table.locate(spec.group))
