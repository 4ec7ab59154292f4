"""From a plan's `data` statements to datasets with a frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from demur.arrays import Ints
from demur.data.dataset import LEFT_OUT, MIXED, UNKNOWN, Dataset
from demur.data.mixtures import code_mixtures
from demur.data.tables import Saved, Table, as_table, read_table
from demur.data.tables.label_column import usual_label
from demur.registry import implementation, implements
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError
from demur_dsl.errors import InputError, listing, suggest
from demur_dsl.operators import data as specs
from demur_dsl.operators.base import Operator
from demur_dsl.plan import Class, Data, Plan

if TYPE_CHECKING:
    from demur.data.images import Images

MAX_CLASSES = 1000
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


@dataclass(frozen=True)
class Loaded:
    classes: tuple[str, ...]
    datasets: dict[str, Dataset]
    notes: tuple[str, ...]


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


@implements(specs.Table)
def _load_table(spec: specs.Table, folder: Path) -> Labelled:
    return labelled(read_table(existing(spec, "path", folder), saved=Saved(spec.sheet, spec.encoding)), spec)


@implements(specs.Images)
def _load_images(spec: specs.Images, folder: Path) -> Labelled:
    from demur.data.images.labelling import open_labelled
    from demur.data.images.together import COLUMN, with_groups

    listed, boxes = (existing(spec, at, folder) if getattr(spec, at) else None for at in ("labels", "boxes"))
    table, images = open_labelled(spec, existing(spec, "path", folder), listed, boxes)
    others = [column for column in table.columns if column not in {*table.index_columns(), spec.group}]
    usual = others if len(others) == 1 else (*LABEL_COLUMNS, "labels")
    source = Labelled(table, "", spec.group) if spec.by_pixel else labelled(table, spec, usual)
    if spec.together:
        source = replace(source, table=with_groups(table, spec), group=COLUMN)
    whole = replace(source.table, file_digest=lambda: sha256(table.digest().encode() + images.digest()).hexdigest())
    return replace(source, table=whole, images=images)


@implements(specs.Builtin)
def _load_builtin(spec: specs.Builtin, folder: Path) -> Labelled:
    if spec.gives_images:
        from demur.data.images.faces import faces
        from demur.data.images.textures import textures

        table, images = faces() if spec.name == "faces" else textures()
        return Labelled(table, "label", images=images)
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{spec.name}")()
    columns = dict(zip(map(str, bunch.feature_names), bunch.data.T, strict=True))
    return Labelled(as_table({**columns, "label": bunch.target_names[bunch.target]}, spec.name), "label")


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


def load(plan: Plan, folder: Path, given: Any = None) -> Loaded:
    """`given` is a table in memory that stands in for the plan's file."""
    if plan.verifies and (plan.data or given is not None):
        from demur.data.trials.loading import load_verification

        return load_verification(plan, folder, given)
    if given is not None:
        spec = next((each.loader for each in plan.data if isinstance(each.loader, specs.Table)), specs.Table(path=""))
        sources = {name: labelled(as_table(table), spec) for name, table in named_tables(given).items()}
    elif plan.data:
        return assemble(plan, {each.name: _opened(each, plan, folder) for each in plan.data})
    else:
        hint = 'add a line such as `data table "rows.csv" with label=class`, or `data builtin wine`'
        raise PolicyError(Diagnostic(Code.MISSING, "the file has no `data` statement", None, hint))
    return assemble(plan, {name: replace(each, group=plan.study.group or each.group) for name, each in sources.items()})


def _opened(data: Data, plan: Plan, folder: Path) -> Labelled:
    source: Labelled = implementation(data.loader)(data.loader, folder)
    source = replace(source, group=plan.study.group or source.group)
    if data.cut:
        from demur.data import cutting as _built_in_cuts  # noqa: F401

        source = implementation(data.cut)(data.cut, source, data.loader, plan, folder)
    return source


def named_tables(given: Any) -> dict[str, Any]:
    return given if isinstance(given, dict) and given.keys() <= {"train", "dev", "test"} else {"all": given}


def assemble(plan: Plan, sources: dict[str, Labelled]) -> Loaded:
    declared = [*plan.unknown, *(label for each in plan.classes for label in each.labels)]
    coded = {name: each.table.labels(each.label, declared) for name, each in sources.items()}
    found = list(dict.fromkeys(label for name in sorted(coded, reverse=True) for label in coded[name][1]))
    mixed = {text: labels for each in sources.values() for text, labels in each.mixed.items()}
    found = [label for label in found if label not in mixed]
    _require_labels(plan, [*found, *(label for labels in mixed.values() for label in labels)])
    if plan.cut:  # The first class is the target of a detector.
        found.sort(key=lambda label: label == BACKGROUND)
    classes = plan.classes or _classes_found(found, plan.unknown, next(iter(sources.values())))
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"`classes` names {len(classes):,}, and the limit is {MAX_CLASSES:,}; merge some, or keep fewer"
        )
    if "train" in coded and (unseen := [each.name for each in classes if not {*each.labels} & {*coded["train"][1]}]):
        hint = "correct the label, declare it `unknown`, or name the others in `classes`"
        raise InputError(f"{sources['train'].table.name}: no training row is labelled {listing(unseen)}; {hint}")
    places = {label: place for place, each in enumerate(classes) for label in each.labels}
    places.update(dict.fromkeys(plan.unknown, UNKNOWN))
    mixed_places, mixtures = code_mixtures(mixed, places)
    places.update({text: place for text, place in mixed_places.items() if place != LEFT_OUT})
    datasets, notes = {}, []
    for name, source in sources.items():
        codes, labels = coded[name]
        truth = np.array([*(places.get(label, LEFT_OUT) for label in labels), LEFT_OUT], np.int16).take(codes)
        if others := [label for label in labels if label not in places]:
            count = np.count_nonzero((truth == LEFT_OUT) & (codes >= 0))
            notes.append(f"{source.table.name}: {count:,} rows labelled {listing(others)} are left out")
        if (unlabelled := np.flatnonzero(codes < 0)).size:
            notes.append(f"{source.table.place(unlabelled[0])}: {len(unlabelled):,} rows with no label are left out")
        if (truth <= MIXED).any():
            notes.append(f"{source.table.name}: {np.sum(truth <= MIXED):,} tiles are mixed, and are never trained on")
        group = source.table.require(source.group, "the groups") if source.group else None
        groups = _groups(source.table, group, truth) if group else None
        datasets[name] = Dataset(
            source.table, truth, groups, source.label, group, source.images, mixtures, source.shown
        )
    _require_apart(datasets)
    return Loaded(tuple(each.name for each in classes), datasets, tuple(notes))


def _classes_found(labels: Sequence[str], unknown: Sequence[str], source: Labelled) -> tuple[Class, ...]:
    names, column = [label for label in labels if label not in unknown], f"{source.table.name}: column `{source.label}`"
    if len(names) < 2:
        column = f"{source.table.name}: the set of squares that are not mixed" if source.shown else column
        raise InputError(f"{column} holds {f'only the class `{names[0]}`' if names else 'no class'}; two are needed")
    if len(names) > MAX_CLASSES:
        raise InputError(f"{column} holds {len(names):,} classes, and the limit is {MAX_CLASSES:,}; is it the label?")
    return tuple(Class(name=name, labels=(name,)) for name in names)


def _require_labels(plan: Plan, labels: list[str]) -> None:
    wanted = [(each, "", label) for each in plan.classes for label in each.labels]
    faults = [
        node.say(Code.UNKNOWN_CLASS, f"no row is labelled `{label}`", suggest(label, labels), at=at)
        for node, at, label in (*wanted, *((plan, "unknown", label) for label in plan.unknown))
        if label not in labels
    ]
    if faults:
        raise PolicyError(*faults)


def _groups(table: Table, column: str, truth: Ints) -> Ints:
    codes, _ = table.labels(column)
    if (missing := np.flatnonzero((codes < 0) & (truth != LEFT_OUT))).size:
        raise InputError(f"{table.place(missing[0])}: column `{column}` is empty, so this row has no group")
    return codes


def _require_apart(datasets: dict[str, Dataset]) -> None:
    groups = {name: set(each.table.labels(each.group)[1]) for name, each in datasets.items() if each.group}
    for first, second in combinations(groups, 2):
        if shared := sorted(groups[first] & groups[second]):
            raise InputError(
                f"`{first}` and `{second}` data share the groups {listing(shared, 'and', 5)}; a group belongs to one"
            )


def truth_of(table: Table, column: str, classes: Sequence[str]) -> Ints:
    """The place of each label among the classes."""
    codes, names = table.labels(column, classes)
    places = {name: place for place, name in enumerate(classes)}
    truth = np.array([*(places.get(name, LEFT_OUT) for name in names), LEFT_OUT], np.int16).take(codes)
    if (strangers := np.flatnonzero(truth < 0)).size:
        code = codes[strangers[0]]
        cause = (
            f"the label `{names[code]}` is not a class; {suggest(names[code], classes)}"
            if code >= 0
            else "the label is missing"
        )
        raise InputError(f"{table.place(strangers[0])}: {cause}")
    return truth
