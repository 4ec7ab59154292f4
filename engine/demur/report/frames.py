"""The comparison, the answer tables and the decisions in full, unrounded and unfolded."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from demur.study.fold import Tested
from demur.study.protocols import Fold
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
    return _marking_oracles(pl.DataFrame([pl.Series("policy", list(results.policies)), *figures]), results)


def _marking_oracles(frame: pl.DataFrame, results: Results) -> pl.DataFrame:
    oracles = [name for name, policy in results.policies.items() if policy.oracle]
    return frame.with_columns(oracle=pl.col("policy").cast(pl.String).is_in(oracles)) if oracles else frame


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
        lines = [*table.truths[:-1], None] if table.has_unknown else table.truths
        columns["policy"] += [name] * len(truths)
        columns["truth"] += np.array(lines, object)[truths].tolist()
        columns["outcome"] += np.array(["decided"] * len(table.answers) + table.outcomes, object)[given].tolist()
        columns["decision"] += np.array([*table.answers, *[None] * len(table.outcomes)], object)[given].tolist()
        columns["count"] += counts[truths, given].tolist()
    return _marking_oracles(pl.DataFrame(columns, schema=_ANSWERS), results)


def decision_batches(folds: Sequence[Tested], results: Results, sweeps: bool) -> Iterator[pl.DataFrame]:
    # As categories, the names that a sweep repeats on every row are stored, and checked for formulas, once.
    policy_names = pl.Enum(list(results.policies))
    if not sweeps and all(policy.swept for policy in results.policies.values()):
        # An empty batch still names the columns.
        names, record = folds[0].records[0]
        batch = _batch(folds[0].fold, pl.Series("policy", names[:1], policy_names), record.lifted.to_frame())
        yield _marking_oracles(batch.clear(), results)
    for tested in folds:
        for names, record in tested.records:
            if sweeps or not results.policies[names[0]].swept:
                batch = _batch(tested.fold, pl.Series("policy", names, policy_names), record.to_frame())
                yield _marking_oracles(batch, results)


def _batch(fold: Fold, names: pl.Series, decisions: pl.DataFrame) -> pl.DataFrame:
    policies, rows = np.divmod(np.arange(len(decisions)), len(fold.test))
    about = fold.test.dataset.about[fold.test.rows[rows]]
    return about.hstack(decisions.drop("row")).select(
        names.gather(policies), pl.lit(fold.repeat).alias("repeat"), pl.lit(fold.number).alias("fold"), pl.all()
    )
