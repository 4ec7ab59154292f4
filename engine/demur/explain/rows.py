"""One row to trace: of a file of masses, or of a study's data."""

from collections.abc import Iterator, Sequence

import numpy as np

from demur.belief.masses import Masses
from demur.data.dataset import UNKNOWN, Sample
from demur.data.mass_files import Layout, read_sources
from demur.data.trials import Population, TrialSet
from demur.explain.subject import Subject
from demur.explain.trace import trace
from demur.explain.words import counted, heading, indented
from demur.training.readings import OnDemand
from demur_dsl.errors import InputError
from demur_dsl.plan import Policy


def row_of_masses(path: str, row: int, classes: tuple[str, ...], overlap: str | None) -> Masses:
    count = 0
    for batch in read_sources([path], Layout(classes=classes, overlap=overlap or "any")):
        if row < (count := count + len(batch.table)):
            return batch.sources[0][row - batch.table.first_row]
    raise _no_row(path, row, count)


def trace_row(subject: Subject, policies: Sequence[Policy], row: int) -> Iterator[str]:
    """Of the test data, if the split is given. Neither the row nor its group is learned from."""
    if not subject.plan.data:
        raise InputError("`--row` needs rows: a policy file with `data`, or a file of masses in `--masses`")
    datasets = subject.loaded.datasets
    dataset = datasets.get("test") or next(iter(datasets.values()))
    if isinstance(dataset, Population):
        raise InputError("`--row` traces a trial, and these rows are samples; `decisions.csv` has each trial's reason")
    if row >= len(dataset):
        raise _no_row(dataset.table.name, row, len(dataset))

    def without_row(sample: Sample) -> Sample:
        if sample.dataset is not dataset:
            return sample
        kin = sample.rows == row if dataset.groups is None else sample.groups == dataset.groups[row]
        return sample.take(np.flatnonzero(~kin))

    sample, trainer = Sample(dataset, np.array([row])), subject.trainer(without_row)
    place = "" if dataset.table.lines is None else f" ({dataset.table.place(row)})"
    label = dataset.table.text(dataset.label)[row] if dataset.label else None
    if isinstance(dataset, TrialSet) and sample.truth[0] >= 0:
        label = subject.loaded.classes[sample.truth[0]]
    truth = f"labelled {label}{', an unknown class' * bool(sample.truth[0] == UNKNOWN)}" if label else "with no label"
    yield f"Row {row}{place}, {truth}. Training leaves out {'this row' if dataset.groups is None else 'its group'}."
    for policy in policies:
        trained = trainer.train(policy)
        yield from ["", heading(policy.name), *indented(trace(trained.procedure, OnDemand(trained.models, sample)))]


def _no_row(name: str, row: int, count: int) -> InputError:
    return InputError(f"{name}: there is no row {row}; it has {counted(count, 'row')}, counted from 0")
