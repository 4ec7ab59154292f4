"""`demur.run`, and what it gives."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

from demur.api.programs import open_program
from demur.cluster import connect
from demur.notes import tell
from demur.report import saving
from demur.report.documents import Subject, document, tables
from demur.report.formats import latex, markdown
from demur.report.frames import decision_batches, metric_frame
from demur.study.results import PolicyResult
from demur.study.run import Progress, Study, run_study


class Comparison:
    """The outcome of a study. `comparison["plain"].metrics["error"].value` is one figure of it."""

    def __init__(self, study: Study) -> None:
        self.results, self._tested = study.results, study.tested

    def __getitem__(self, policy: str) -> PolicyResult:
        return self.results.policies[policy]

    def __repr__(self) -> str:
        from demur.report.terminal import plain_verdict

        return plain_verdict(self.results)

    def _repr_html_(self) -> str:
        from demur.report.page import fragment

        return fragment(self.results)

    @property
    def policies(self) -> dict[str, PolicyResult]:
        return self.results.policies

    def to_dict(self) -> dict[str, Any]:
        """What `results.json` holds."""
        return asdict(self.results)

    def to_json(self) -> str:
        return saving.to_json(self.results)

    def to_markdown(self, table: Subject = "comparison") -> str:
        """The `comparison`, or the `answers` tables of true class by answer."""
        return document(tables(self.results, table), markdown.render)

    def to_latex(self, table: Subject = "comparison") -> str:
        """The same, for a document that uses `booktabs`."""
        return document(tables(self.results, table), latex.render)

    def to_frame(self) -> pl.DataFrame:
        """A line for each policy, and a column for each metric."""
        return metric_frame(self.results)

    def decisions(self) -> pl.DataFrame:
        """Every policy's decision on every test row."""
        return pl.concat(self.decision_batches()).cast({pl.Enum: pl.String})

    def decision_batches(self, sweeps: bool = True) -> Iterator[pl.DataFrame]:
        """The same, a fold and a policy or sweep at a time. `row` counts the data's rows from 0."""
        return decision_batches(self._tested, self.results, sweeps)

    def save(self, folder: str | Path) -> list[Path]:
        """Writes the files of `demur run`. None replaces an earlier one until all are whole."""
        return saving.save(self.results, self._tested, Path(folder))


def run(
    policy: str | Path,
    data: Any = None,
    *,
    data_dir: str | Path | None = None,
    params: Mapping[str, object] | None = None,
    out: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Runs the study of a `.policy` file, or of its text.

    `data` is a table in memory (polars, pandas or a dict of columns) that stands in for the file's `data`. `params`
    override its params. With `out`, the results are saved in that folder. `scheduler` is the address of a Dask
    cluster to run on.
    """
    program, folder = open_program(policy, data_dir, params)
    with connect(scheduler) as cluster:
        comparison = Comparison(run_study(program, folder, data, params, jobs, progress, cluster))
    for note in comparison.results.notes:
        tell(note)
    if out is not None:
        comparison.save(out)
    return comparison
