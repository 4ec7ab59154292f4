"""The metrics of a sentence, or of a sweep, on masses whose true classes are known."""

from typing import Any

import polars as pl

from demur.api.sentence import Sentence, require_ready, truth_for
from demur.belief.masses import Masses
from demur.metrics.tally import Tally
from demur.study.sweeps import kindred, run_together
from demur.training.models import Models
from demur.training.readings import Fixed
from demur.training.trainer import Trained
from demur_dsl.metrics import TUNABLE


def evaluate(sentence: str, masses: Masses, labels: Any) -> pl.DataFrame:
    """A line for each policy that `each` makes, and a column for each metric. For intervals and tests, run a study.

    >>> m = Masses([[0.9, 0.1], [0.6, 0.4]], focal=["A", "B"])
    >>> evaluate("reject by betP below each [0.5, 0.7] then argmax betP", m, ["A", "B"])["error"].to_list()
    [0.5, 0.0]
    """
    compiled = Sentence(sentence)
    procedures, truth, policies = compiled.procedures(masses), truth_for(masses, labels), compiled.plan.policies
    for procedure in procedures:
        require_ready(procedure, "`demur.run` sets it on rows that it does not test on")
    models, metrics = Models(procedures[0].setting, None), [name for name in TUNABLE if name != "cost"]
    lines: dict[str, tuple[float, ...]] = {}
    for members in kindred(Trained(*pair, models) for pair in zip(policies, procedures, strict=True)):
        tally = Tally(run_together(members, Fixed(masses)), truth)
        values = zip(*(tally.value(metric).tolist() for metric in metrics), strict=True)
        lines.update(zip((member.policy.name for member in members), values, strict=True))
    table = [(policy.name, *lines[policy.name]) for policy in policies]
    return pl.DataFrame(table, {"policy": pl.String} | dict.fromkeys(metrics, pl.Float64), orient="row").fill_nan(None)
