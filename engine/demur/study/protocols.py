"""The splits of a study. They depend on the data and the seed alone, so every policy sees the same ones."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from demur.arrays import Bools
from demur.data.dataset import LEFT_OUT, Dataset, Sample
from demur.data.splits import deal, draw, generator
from demur.notes import tell
from demur.registry import implements
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import listing
from demur_dsl.operators.study import Folds, Holdout, Protocol, Split


@dataclass(frozen=True)
class Fold:
    train: Sample
    test: Sample
    dev: Sample | None = None
    repeat: int = 0
    number: int = 0


def usable(dataset: Dataset) -> Sample:
    return Sample(dataset, np.flatnonzero(dataset.everything().truth != LEFT_OUT))


def _undivided(spec: Protocol, datasets: Mapping[str, Dataset]) -> Sample:
    if "all" not in datasets:
        message = f"`study {spec.op}` draws from one table, and the data is already split"
        raise PolicyError(spec.say(Code.DATA, message, "give one table, or write `study split`"))
    return usable(datasets["all"])


def _where(sample: Sample, mask: Bools) -> Sample:
    places = np.flatnonzero(mask)
    return Sample(sample.dataset, places) if len(sample) == len(sample.dataset) else sample.take(places)


def _tell_scarce(sample: Sample, classes: tuple[str, ...], least: int, what: str) -> None:
    truth, groups, unit = np.maximum(sample.truth + 1, 0), sample.groups, "rows"
    if groups is not None:
        truth, unit = np.unique(groups.astype(np.intp) * (len(classes) + 1) + truth) % (len(classes) + 1), "groups"
    counts = np.bincount(truth, minlength=len(classes) + 1)[1:]
    if scarce := [name for name, count in zip(classes, counts, strict=True) if count < least]:
        tell(f"a class with fewer {unit} than {what} is barely learned or tested: {listing(scarce, 'and')}")


def training_rows(datasets: Mapping[str, Dataset]) -> tuple[Sample, Sample | None]:
    """All the rows that may be trained on, and those that are kept for thresholds."""
    pool = next((datasets[name] for name in ("all", "train", "dev") if name in datasets), None)
    dev = usable(datasets["dev"]) if datasets.keys() >= {"train", "dev"} else None
    return (usable(datasets["test"]).take(slice(0)) if pool is None else usable(pool)), dev


@implements(Folds)
def _folds(spec: Folds, datasets: Mapping[str, Dataset], classes: tuple[str, ...]) -> list[Fold]:
    sample = _undivided(spec, datasets)
    truth, groups = sample.truth, sample.groups
    units, unit = (
        (np.count_nonzero(truth >= 0), "rows") if groups is None else (len(np.unique(groups[truth >= 0])), "groups")
    )
    if units < spec.count:
        message = f"{spec.count} folds need as many {unit}, and there are {units}"
        ways = [f"write `study folds {units}`"] * int(units > 1) + [f"add {unit}"]
        if sample.dataset.shown:
            ways.append("group tiles by place, as in `tiles 32 with block=256`")
        raise PolicyError(spec.say(Code.DATA, message, ", or ".join(ways), at="count"))
    _tell_scarce(sample, classes, spec.count, f"the {spec.count} folds")
    folds = []
    for repeat in range(spec.repeats):
        dealt = deal(truth, groups, spec.count, generator(spec.seed, "folds", repeat))
        for number in range(spec.count):
            train, test = (_where(sample, side) for side in (dealt != number, dealt == number))
            folds.append(Fold(train, test, None, repeat, number))
    return folds


@implements(Holdout)
def _holdout(spec: Holdout, datasets: Mapping[str, Dataset], classes: tuple[str, ...]) -> list[Fold]:
    sample = _undivided(spec, datasets)
    known, strangers = sample.known, sample.take(np.flatnonzero(sample.truth < 0))
    test = spec.size or spec.test or (None if spec.train else 0.25)
    needed = (test if isinstance(test, int) else 1) + (spec.train or 1)
    counts = np.bincount(known.truth, minlength=len(classes))
    if counts.min() < needed and (isinstance(test, int) or spec.train):
        message = f"this draw needs {needed} rows a class, and `{classes[counts.argmin()]}` has {counts.min()}"
        raise PolicyError(spec.say(Code.DATA, message, "draw fewer rows, or a share such as `holdout 25%`"))
    _tell_scarce(known, classes, 2, "the 2 sides of a draw")
    folds = []
    for repeat in range(spec.repeats):
        fit, held = draw(known.truth, known.groups, test, spec.train, generator(spec.seed, "holdout", repeat))
        train, unseen = known.take(fit), strangers.rows
        if train.groups is not None and strangers.groups is not None:
            unseen = unseen[~np.isin(strangers.groups, train.groups)]
        if not held.size:
            raise PolicyError(spec.say(Code.DATA, "this draw leaves no row to test on", "add rows or groups"))
        folds.append(Fold(train, Sample(sample.dataset, np.sort(np.r_[known.rows[held], unseen])), None, repeat))
    return folds


@implements(Split)
def _split(spec: Split, datasets: Mapping[str, Dataset], classes: tuple[str, ...]) -> list[Fold]:
    if "test" not in datasets or not len(usable(datasets["test"])):
        raise PolicyError(spec.say(Code.MISSING, "there are no rows to test on", "add `data test = ...`"))
    train, dev = training_rows(datasets)
    return [Fold(train, usable(datasets["test"]), dev)]
