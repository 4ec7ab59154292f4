"""The comparison and the answer tables in full, unrounded and unfolded, for programs and spreadsheets."""

import numpy as np
import polars as pl

from demur.study.results import Results
from demur_dsl.metrics import METRICS

_ANSWERS = {"policy": pl.String, "truth": pl.String, "outcome": pl.String, "decision": pl.String, "count": pl.Int64}


def metric_frame(results: Results, ends: bool = False) -> pl.DataFrame:
    """A line for each policy and a column for each metric; with `ends`, two more for its interval."""
    fields = {"": "value", "_low": "low", "_high": "high"} if ends else {"": "value"}
    policies = results.policies.values()
    figures = (
        pl.Series(metric + suffix, [getattr(policy.metrics[metric], field) for policy in policies], pl.Float64)
        for metric in METRICS
        for suffix, field in fields.items()
    )
    return pl.DataFrame([pl.Series("policy", list(results.policies)), *figures])


def comparison_frame(results: Results) -> pl.DataFrame:
    tests = {
        f"{metric}_p_holm": pl.Series(
            [test.p_holm if (test := each.versus_baseline.get(metric)) else None for each in results.policies.values()],
            dtype=pl.Float64,
        )
        for metric in results.compared
    }
    name = pl.col("policy")
    return metric_frame(results, ends=True).with_columns(
        baseline=name == results.baseline, front=name.is_in(results.front), **tests
    )


def answer_frame(results: Results) -> pl.DataFrame:
    """A line for each cell that is not 0. Rows of unknown classes have no `truth`."""
    columns: dict[str, list[object]] = {name: [] for name in _ANSWERS}
    for name, policy in results.policies.items():
        table, counts = policy.table, np.array(policy.table.counts)
        truths, given = np.nonzero(counts)
        columns["policy"] += [name] * len(truths)
        columns["truth"] += np.array([*results.classes, None], object)[truths].tolist()
        columns["outcome"] += np.array(["decided"] * len(table.answers) + table.outcomes, object)[given].tolist()
        columns["decision"] += np.array([*table.answers, *[None] * len(table.outcomes)], object)[given].tolist()
        columns["count"] += counts[truths, given].tolist()
    return pl.DataFrame(columns, schema=_ANSWERS)
