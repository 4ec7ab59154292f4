"""`trisect`: rows or classes into positive, boundary and negative regions (Yao; Wu, Zhang, Zhang and Hu)."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from demur.arrays import TIE, Bools, Floats, Ints
from demur.belief.choice import Choice
from demur.belief.gauges import class_values, with_conflict
from demur.belief.masses import Masses
from demur.belief.search import Search, best_element
from demur.policy.guarantees import cuts_between
from demur.policy.judge import Answers, Judge, Lesson, Seen, Verdict
from demur.policy.steps.threshold import Band
from demur.policy.text import lookup, phrase
from demur.registry import implements
from demur.setting import Setting, State
from demur_dsl.operators.trisect import Trisect

if TYPE_CHECKING:
    import polars as pl

_NEVER = 1.000001
"""An α that no row reaches."""


@implements(Trisect)
def _trisection(spec: Trisect, setting: Setting, state: State | None = None) -> Judge[Trisect]:
    kind: Any = Band if spec.by == "score" else ByClass if spec.what else ByRow
    judge: Judge[Trisect] = kind(spec, setting, state)
    return judge


class ByRow(Judge[Trisect]):
    @property
    def thresholds(self) -> tuple[float, float]:
        """Tuning moves α and β apart from each other; where they cross, α wins."""
        alpha, beta = self.spec.thresholds
        return float(alpha or 0), -np.inf if beta is None else min(float(beta), float(alpha or 0))

    @property
    def learned(self) -> dict[str, float]:
        values = dict(zip(("alpha", "beta"), self.thresholds, strict=True)) if self.ready else {}
        return {name: value for name, value in values.items() if name in self.state.get("tuned", ())}

    def regions(self, values: Floats) -> tuple[Bools, Bools, Bools]:
        alpha, beta = self.thresholds
        positive = values >= alpha - TIE
        negative = ~positive & (values <= beta + TIE)
        return positive, ~positive & ~negative, negative

    def candidates(self, field: str, seen: Seen) -> Floats:
        return cuts_between(self._look(seen.masses).score).clip(0, _NEVER)

    def judge(self, seen: Seen) -> Verdict:
        choice, target = self._look(seen.masses), self.spec.target
        verdict = self._verdict(choice, choice.score, f"{self.spec.by}({target})" if target else self.spec.by)
        if target is None:
            return verdict
        frame = self.setting.frame()
        return replace(verdict, otherwise=(frame, frame.theta ^ choice.table[0]))

    def _look(self, masses: Masses) -> Choice:
        """The class that each row would be given, and its value."""
        frame, measure = self.setting.frame(), "betP" if self.spec.by == "recall" else self.spec.by
        if self.spec.target is None:
            choice = best_element(masses, Search(frame, measure, epsilon=self.spec.epsilon))
        else:
            place, zeros = frame.index(self.spec.target), np.zeros(len(masses), np.uint8)
            values = class_values(masses, measure, self.spec.epsilon)[place]
            choice = Choice(zeros, [frame.singles[place]], values, zeros.view(bool))
        return choice._replace(score=with_conflict(masses, measure, choice.score))

    def _verdict(self, choice: Choice, values: Floats, label: str) -> Verdict:
        positive, boundary, negative = self.regions(values)
        alpha, beta = self.thresholds
        endings = [f" >= {alpha:.6g}: positive", f" < {alpha:.6g}: boundary", f" <= {beta:.6g}: negative"]
        endings.append(f"{endings[0]} (a tie, broken by the order of the classes)")

        def explain(rows: Ints) -> pl.Series:
            kinds = boundary[rows] + 2 * negative[rows] + 3 * (positive & choice.tied)[rows]
            return phrase(f"{label}=", values[rows], lookup(endings, kinds))

        answers = Answers(self.setting.frame(), choice.codes, choice.table)
        return Verdict(explain, answers, choice.score, settled=positive, boundary=boundary, negative=negative)


class ByClass(ByRow):
    """Goes by the recall, on held-out rows that reach the step, of the class that `argmax betP` predicts.

    The oracle goes by that of the true class, and from then on chooses only among the classes of the row's region.
    """

    @property
    def ready(self) -> bool:
        return super().ready and "recalls" in self.state

    def candidates(self, field: str, seen: Seen) -> Floats:
        return np.append(Judge.candidates(self, field, seen), _NEVER)

    def learn(self, lesson: Lesson) -> State:
        count, right = len(self.setting.classes), self._look(lesson.seen.masses).codes == lesson.truth
        totals = np.bincount(lesson.truth, minlength=count)
        return {"recalls": (np.bincount(lesson.truth, right, count) / np.maximum(totals, 1)).tolist()}

    def judge(self, seen: Seen) -> Verdict:
        recalls, choice = np.array(self.state["recalls"]), self._look(seen.masses)
        if not self.spec.oracle:
            return self._verdict(choice, recalls[choice.codes], "recall of the predicted class")
        truth = seen.truth
        routed, regions = np.where(truth >= 0, truth, choice.codes), np.argmax(self.regions(recalls), axis=0)
        allowed = (regions[:, None] == regions[routed]) & (True if seen.allowed is None else seen.allowed)
        choice = self._look(replace(seen, allowed=allowed).masses)
        return replace(self._verdict(choice, recalls[routed], "oracle: recall of the true class"), allowed=allowed)
