"""From a `data trials` statement to trials that are known to be genuine or impostor."""

from functools import partial
from hashlib import sha256
from pathlib import Path

import numpy as np
import polars as pl

from demur.arrays import Ints
from demur.data.dataset import LEFT_OUT
from demur.data.labelled import existing
from demur.data.tables import Table, read_table
from demur.data.trials.datasets import GENUINE, IMPOSTOR, TrialSet
from demur.data.trials.files import read_scores
from demur.notes import tell
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import InputError, listing, suggest
from demur_dsl.operators.verification import CLASSES, SCORE, Trials

_USUAL = {
    "claimed": ("claimed", "claimed_id", "bio_ref_subject_id"),
    "true": ("true", "true_id", "real_id", "probe_subject_id"),
    "label": ("label", "truth", "target", "genuine"),
}
_MEANINGS = {
    **dict.fromkeys(("genuine", "client", "target", "mated", "true", "1", "+1", "1.0"), GENUINE),
    **dict.fromkeys(("impostor", "imposter", "nontarget", "nonmated", "false", "0", "-1", "0.0", "-1.0"), IMPOSTOR),
}


def open_trials(spec: Trials, folder: Path) -> TrialSet:
    def read(field: str) -> Table:
        return read_table(existing(spec, field, folder), partial(read_scores, names=spec.columns))

    if spec.impostors is None:
        return as_trials(spec, read("path"))
    first, second = read("path"), read("impostors")
    if first.columns != second.columns:
        columns = " and the other ".join(listing(each.columns, "and", 6) for each in (first, second))
        raise PolicyError(spec.say(Code.DATA, f"one file has {columns}", "give both the same columns", at="impostors"))
    truth = np.concatenate([_truth(spec, table, kind) for kind, table in enumerate((first, second))])
    joined = Table(
        f"{first.name} and {Path(second.name).name}",
        pl.concat([first.cells, second.cells]),
        decimal_mark=first.decimal_mark or second.decimal_mark,
        file_digest=lambda: sha256((first.digest() + second.digest()).encode()).hexdigest(),
    )
    return as_trials(spec, joined, truth)


def as_trials(spec: Trials, table: Table, truth: Ints | None = None) -> TrialSet:
    truth = _truth(spec, table) if truth is None else truth
    label, *named = (_column(spec, table, field) for field in ("label", "claimed", "true"))
    described = filter(None, [*named, table.find("model"), table.find("probe")])
    claimed, true, people = _people(table, list(filter(None, named)))
    if (unknown := np.flatnonzero((truth < 0) | (claimed < 0) | (true < 0))).size:
        more = f", and so are {len(unknown) - 1:,} more" if len(unknown) > 1 else ""
        tell(f"{table.place(unknown[0])}: this trial has no label or no identity, and is left out{more}")
        truth[unknown] = LEFT_OUT
    listed = spec.distances if isinstance(spec.distances, tuple) else table.columns if spec.distances else ()
    return TrialSet(
        table,
        truth,
        true if any(named) else None,
        label,
        group=next(filter(None, named[::-1]), None),
        claimed=claimed,
        true=true,
        people=people,
        identities=tuple(dict.fromkeys(described)),
        score=_require(spec, table, "score", spec.score) if spec.score else SCORE,
        distances=tuple(_require(spec, table, "distances", column) for column in listed),
    )


def _column(spec: Trials, table: Table, field: str) -> str | None:
    if (name := getattr(spec, field)) is not None:
        return _require(spec, table, field, name)
    return next(filter(None, map(table.find, _USUAL[field])), None)


def _require(spec: Trials, table: Table, field: str, name: str) -> str:
    if (column := table.find(name)) is None:
        message = f"{table.name} has no column `{name}`"
        raise PolicyError(spec.say(Code.DATA, message, suggest(name, table.columns), at=field))
    return column


def _people(table: Table, columns: list[str]) -> tuple[Ints, Ints, int]:
    """Who is claimed and who is there, −1 where a cell is empty, and how many they all are."""
    if not columns:
        return np.arange(len(table)), np.arange(len(table)), len(table)
    coded, places = [table.labels(column) for column in columns], dict[str, int]()
    lookups = [np.array([*(places.setdefault(name, len(places)) for name in names), -1]) for _, names in coded]
    return lookups[0].take(coded[0][0]), lookups[-1].take(coded[-1][0]), len(places)


def _truth(spec: Trials, table: Table, kind: int | None = None) -> Ints:
    """By the file that the trials are in, their label, and whether their two identities agree. No two may differ."""
    label, claimed, true = (_column(spec, table, field) for field in ("label", "claimed", "true"))
    told: dict[str, Ints] = {} if kind is None else {"its file": np.full(len(table), kind)}
    if label:
        codes, names = table.labels(label, _MEANINGS)
        if strangers := [code for code, name in enumerate(names) if name.lower() not in _MEANINGS]:
            place, way_out = table.place(int((codes == strangers[0]).argmax())), "write 1 and 0, or those words"
            raise InputError(f"{place}: the label `{names[strangers[0]]}` is neither genuine nor impostor; {way_out}")
        told["its label"] = np.array([*(_MEANINGS[name.lower()] for name in names), LEFT_OUT]).take(codes)
    if claimed and true:
        first, second, _ = _people(table, [claimed, true])
        told[f"`{claimed}` and `{true}`"] = np.where(np.minimum(first, second) < 0, LEFT_OUT, first != second)
    if not told:
        message = f"nothing in {table.name} says which trials are genuine"
        hint = 'name its columns, as in `with claimed=..., true=...` or `label=...`, or add `impostors="FILE"`'
        raise PolicyError(spec.say(Code.DATA, message, hint, at="path"))
    (source, truth), *others = told.items()
    for other, said in others:
        if (rows := np.flatnonzero(truth + said == GENUINE + IMPOSTOR)).size:
            one, another = CLASSES[truth[rows[0]]], CLASSES[said[rows[0]]]
            raise InputError(f"{table.place(rows[0])}: this trial is {one} by {source}, and {another} by {other}")
    return truth.astype(np.int16)
