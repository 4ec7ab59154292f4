"""Guesses the role of each column of a table."""

import re
from dataclasses import dataclass

import numpy as np

from demur.arrays import Ints
from demur.data.assembly import MAX_CLASSES
from demur.data.labelled import LABEL_COLUMNS
from demur.data.tables import Table
from demur.evidence.given import matching_columns
from demur_dsl.errors import InputError
from demur_dsl.frame import MASS_SLACK

LEAST_ROWS = 3
"""Of a class: one to test on, one to train on and one to hold out."""
_OTHER_LABELS = ("y", "y_true", "species", "category", "diagnosis", "outcome")
_GROUP = re.compile(
    r"(?i)(group|subject|patient|participant|person|speaker|writer|user|session|site|batch|animal|recording|image)"
    r"([\W_]?(id|no\.?|number|name|code))?"
)
_MOST_MISSING = 0.2


@dataclass(frozen=True)
class Survey:
    table: Table
    label: str
    counts: dict[str, int]
    """The rows of each class that has enough."""
    rare: list[str]
    group: str | None
    units: int
    """The fewest groups that hold any one class; or rows, if there are no groups."""
    probabilities: str | None
    """The pattern of columns that hold a probability for each class."""
    features: list[str]
    left_out: dict[str, str]
    """Columns, each with the reason."""


def survey(table: Table, label: str | None) -> Survey:
    label = (table.locate(label) or table.require(label, "the labels")) if label else _label(table)
    truth, names = table.labels(label)
    sizes = np.bincount(truth[truth >= 0], minlength=len(names))
    counts = {name: int(size) for name, size in zip(names, sizes, strict=True) if size >= LEAST_ROWS}
    if not 2 <= len(counts) <= MAX_CLASSES or 2 * sum(counts.values()) < sizes.sum():
        raise InputError(
            f"{table.name}: column `{label}` holds {len(names):,} different values, {len(counts):,} of them in "
            f"{LEAST_ROWS} rows or more; a study needs 2 to {MAX_CLASSES:,} such classes, in most of the rows. "
            "Add rows, or name another column with `--label`"
        )
    truth = np.where(np.isin(truth, np.flatnonzero(sizes >= LEAST_ROWS)), truth, -1)
    group, units = _group(table, label, truth) or (None, min(counts.values()))
    pattern = _probabilities(table, {label, group or label}, names) if len(counts) == len(names) else None
    roles = {label, group, *(matching_columns(table, pattern, (), names) if pattern else ())}
    flaws = {column: _flaw(table, column, truth) for column in table.columns if column not in roles}
    features = [column for column, flaw in flaws.items() if not flaw]
    left_out = {column: flaw for column, flaw in flaws.items() if flaw}
    if not features and not pattern:
        why = "".join(f"; `{column}` is {flaw}" for column, flaw in list(left_out.items())[:5])
        raise InputError(f"{table.name}: beside the label `{label}`, no column of numbers can serve as a feature{why}")
    rare = [name for name in names if name not in counts]
    return Survey(table, label, counts, rare, group, units, pattern, features, left_out)


def _codes(table: Table, column: str) -> Ints:
    """From 1 up for each distinct text, and 0 for an empty cell."""
    return table.text(column).rank("dense").fill_null(0).to_numpy().astype(np.int64)


def _label(table: Table) -> str:
    """By its name; else the last column, the first, or one of text, if its values repeat as labels do."""
    if named := next(filter(None, map(table.find, (*LABEL_COLUMNS, *_OTHER_LABELS))), table.usual_label):
        return named
    columns = [each for each in table.columns if each not in table.index_columns() and not _GROUP.fullmatch(each)]
    for column in [*columns[-1:], *columns[:1], *(each for each in columns[::-1] if _missing(table, each) is None)]:
        if 2 <= _codes(table, column).max(initial=0) <= min(len(table) / LEAST_ROWS, 100):
            return column
    raise InputError(f"{table.name}: no column looks like labels; name the one that is with `--label COLUMN`")


def _group(table: Table, label: str, truth: Ints) -> tuple[str, int] | None:
    """A column that is named as a source of rows, whose values repeat, and that has each class in several of them."""
    for column in table.columns:
        if column != label and (_GROUP.fullmatch(column) or column in table.index_columns()):
            codes, known = _codes(table, column)[truth >= 0], truth[truth >= 0]
            units = np.unique(np.unique([known, codes], axis=1)[0], return_counts=True)[1].min()
            if codes.all() and units >= LEAST_ROWS and len(np.unique(codes)) <= 0.9 * len(codes):
                return column, int(units)
    return None


def _probabilities(table: Table, roles: set[str], classes: tuple[str, ...]) -> str | None:
    for column in table.columns:
        for found in re.finditer(re.escape(classes[0]), column, re.IGNORECASE):
            pattern = f"{column[: found.start()]}*{column[found.end() :]}"
            matched = matching_columns(table, pattern, roles, classes)
            is_whole = sorted(map(str.casefold, matched.values())) == sorted(map(str.casefold, classes))
            if is_whole and all(_missing(table, each) is not None for each in matched):
                values = table.numbers(list(matched))[0]
                if np.mean((abs(values.sum(axis=1) - 1) <= MASS_SLACK) & (values.min(axis=1) >= 0)) > 1 - _MOST_MISSING:
                    return pattern
    return None


def _missing(table: Table, column: str) -> float | None:
    """The share of cells that hold no number, or None for a column of text."""
    try:
        faults = table.numbers([column])[1]
    except InputError:
        return None
    return float(np.mean(faults.codes > 0)) if faults else 0.0


def _flaw(table: Table, column: str, truth: Ints) -> str:
    if column in table.index_columns() or _GROUP.fullmatch(column):
        return "an id"
    if (missing := _missing(table, column)) is None:
        return "text"
    if missing > _MOST_MISSING:
        return "often empty"
    if len(column.splitlines()) != 1:
        return "named on several lines"
    values = table.numbers([column])[0][:, 0]
    if len(values) > 10 and (np.diff(values) == 1).all():
        return "a running number"
    values, known = values[truth >= 0], truth[truth >= 0]
    if len(np.unique(values)) == len(np.unique(known)) == np.unique([known, values], axis=1).shape[1]:
        return "the label in other words"
    return ""
