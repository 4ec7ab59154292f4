"""A sentence applied to files of masses, a batch at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from demur.api.ahead import ahead
from demur.api.policy import Policy
from demur.belief.masses import Masses
from demur.belief.one_versus_rest import OneVersusRest
from demur.belief.rules import combine
from demur.data.assembly import truth_of
from demur.data.mass_files import Batch, Layout, read_sources
from demur.policy.invalid import InvalidRows
from demur_dsl.errors import InputError

_MOST_VALUES = 1 << 22


def decide_on_files(
    policy: Policy, paths: Sequence[str], layout: Layout, rule: str, over: str | None
) -> Iterator[pl.DataFrame]:
    batches = read_sources(paths, layout)
    # A thread that waits on a pipe could not be interrupted.
    if all(path != "-" and Path(path).is_file() for path in paths):
        return ahead(_decided(policy, ahead(batches), rule, over))
    return _decided(policy, batches, rule, over)


def _decided(policy: Policy, batches: Iterator[Batch], rule: str, over: str | None) -> Iterator[pl.DataFrame]:
    invalid = InvalidRows()
    # The products are small blocks, on which BLAS's threads mostly wait for each other.
    with threadpool_limits(1, "blas"):
        for batch in _bounded(batches, rule, over):
            decisions = policy.decide(_fused(batch, rule, over))
            decisions.first_row = batch.table.first_row
            frame = decisions.to_frame()
            invalid.add(decisions, frame, batch.table.place)
            carried = (each.alias(f"input_{each.name}") if each.name in frame else each for each in batch.carried)
            yield pl.DataFrame([frame["row"], *carried, *frame.get_columns()[1:]])
    invalid.tell()


def calibrate(policy: Policy, paths: Sequence[str], sources: int, layout: Layout, rule: str, over: str | None) -> None:
    if len(paths) != sources:
        raise InputError(
            f"there are {sources} sources, so `--calibration` must be given {sources} times, in their order"
        )
    masses, labels = [], []
    for batch in read_sources(paths, layout):
        column = layout.label_of(batch.table) or batch.table.require(layout.label or "label", "the true classes")
        masses.append(_fused(batch, rule, over))
        labels.append(np.array(masses[0].classes)[truth_of(batch.table, column, masses[0].classes)])
    policy.fit(type(masses[0]).stack(masses), np.concatenate(labels))


def _bounded(batches: Iterator[Batch], rule: str, over: str | None) -> Iterator[Batch]:
    """Fused masses may have far more focal elements than their sources. One row tells how many."""
    size = 0
    for batch in batches:
        if not size:
            row = _fused(batch.slice(0, 1), rule, over)
            size = max(_MOST_VALUES // len(row.classes if isinstance(row, OneVersusRest) else row.elements), 1)
        for start in range(0, len(batch.table) or 1, size):
            yield batch.slice(start, start + size)


def _fused(batch: Batch, rule: str, over: str | None) -> Masses:
    """One source is left as it is, with its mass on ∅."""
    alone = len(batch.sources) == 1 and rule == "dempster" and over is None
    return batch.sources[0] if alone else combine(batch.sources, rule, over)
