"""Mass functions that a user writes out. They stand for all of a policy's evidence, and have no features."""

from typing import Annotated, Any

import numpy as np

from demur.arrays import Floats, Rows
from demur.faults import Faults
from demur.policy.flow import Procedure
from demur.policy.judge import Judge
from demur.policy.steps.threshold import Band, Cut
from demur.training.readings import Fixed
from demur_dsl.binding.values import read
from demur_dsl.diagnostics import Code, PolicyError, fault
from demur_dsl.frame import MASS_SLACK, Terms
from demur_dsl.operators.base import Element, Reading, Shape, Share
from demur_dsl.operators.reject import Reject
from demur_dsl.operators.verification import Matcher, Score
from demur_dsl.source import Source
from demur_dsl.syntax.parser import parse_value


class Literal(Fixed):
    """No row is ever novel, so that a step which looks at features lets every row pass."""

    def novelty(self, spec: Reject, rows: Rows) -> tuple[Floats, Faults | None]:
        return np.full(len(self), -np.inf if spec.rejects_high else np.inf)[rows], None


def feature_judges(procedure: Procedure) -> list[Judge[Any]]:
    judges = procedure.judges.values()
    return [each for each in judges if isinstance(each.spec, Reading) and each.spec.reads == "features"]


def refuse_scores(procedure: Procedure) -> None:
    """A threshold in the units of a score means nothing to masses."""
    for judge in (each for each in procedure.judges.values() if isinstance(each, Cut | Band)):
        evidence = procedure.setting.plan.find_evidence(judge.spec.using)
        if evidence and isinstance(evidence.steps[-1], Score | Matcher):
            message = "this step reads a score, and masses have none"
            raise PolicyError(judge.spec.say(Code.MISPLACED, message, "trace a trial with `explain --row`"))


def parse_masses(text: str) -> tuple[tuple[Terms, float], ...]:
    """Text such as `{A: 0.6, Θ: 0.4}`."""
    value = parse_value(Source.of(text, "<given>"))
    pairs: tuple[tuple[Terms, float], ...] = read(
        value, Annotated[tuple[tuple[Element, Share], ...], Shape.MAP], "`--given`"
    )
    if abs((total := sum(mass for _, mass in pairs)) - 1) > MASS_SLACK:
        hint = f"add `Θ: {1 - total:.6g}`" if total < 1 else "lower them"
        raise fault(Code.OUT_OF_RANGE, f"the masses sum to {total:.6g}, not 1", value.span, hint)
    return pairs
