"""From labels to the frame, and to the truth and group of each row."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from demur.arrays import Ints
from demur.data.dataset import LEFT_OUT, MIXED, UNKNOWN, Dataset
from demur.data.labelled import BACKGROUND, Labelled
from demur.data.mixtures import code_mixtures
from demur.data.tables import Table
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import InputError, listing, suggest
from demur_dsl.plan import Class, Plan

MAX_CLASSES = 1000


@dataclass(frozen=True)
class Loaded:
    classes: tuple[str, ...]
    datasets: dict[str, Dataset]
    notes: tuple[str, ...]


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
