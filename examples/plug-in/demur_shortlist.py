"""A plug-in that adds one step: `shortlist with within=0.1`."""

from typing import Literal

import numpy as np

from demur.belief.gauges import class_values
from demur.policy.judge import Answers, Judge, Seen, Verdict
from demur.registry import implements
from demur_dsl.operators.answers import SetValued
from demur_dsl.operators.base import Share, operator, option


@operator
class Shortlist(SetValued):
    """Answers with every class whose betP is close to the best."""

    op: Literal["shortlist"] = "shortlist"
    within: Share = option("how far below the best a class may be", 0.1)


@implements(Shortlist)
class Shortlister(Judge[Shortlist]):
    def judge(self, seen: Seen) -> Verdict:
        betp = class_values(seen.masses, "betP")  # classes × rows
        best = betp.max(axis=0)
        lists, codes = np.unique(betp >= best - self.spec.within, axis=1, return_inverse=True)
        frame = self.setting.frame()
        elements = [sum(frame.singles[member] for member in np.flatnonzero(kept)) for kept in lists.T]
        return Verdict("shortlist", Answers(frame, codes.ravel(), elements), score=best)
