"""`threshold` and `trisect by score`, whose thresholds are fixed on the dev trials that reach them."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from demur.arrays import ALL, Bools, Ints
from demur.data.trials.similarity import Similarity, similarity
from demur.notes import tell
from demur.policy.judge import Answers, Judge, Lesson, Seen, Verdict
from demur.policy.text import lookup, phrase
from demur.registry import implements
from demur.setting import Setting, State
from demur.verification.curve import Curve
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.operators.trisect import Trisect
from demur_dsl.operators.verification import CLASSES, Threshold

if TYPE_CHECKING:
    import polars as pl


@implements(Threshold)
class Cut(Judge[Threshold]):
    @property
    def ready(self) -> bool:
        return not self.spec.learns or "threshold" in self.state

    @property
    def learned(self) -> dict[str, float]:
        rate = "" if self.spec.rate is None else f" {self.spec.rate * 100:g}%"
        return {f"at {self.spec.at}{rate}": self.state["threshold"]} if self.state else {}

    def learn(self, lesson: Lesson) -> State:
        (curve, sign), spec = _dev_curve(lesson, self.setting), self.spec
        if spec.rate is not None:
            return {"threshold": sign * _within(curve, str(spec.at), spec.rate, spec.using)}
        return {"threshold": sign * (curve.at_eer() if spec.at == "eer" else curve.at_cost(spec.weight)).threshold}

    def judge(self, seen: Seen) -> Verdict:
        found, threshold = similarity(seen.masses), self.state.get("threshold", self.spec.at)
        refused = ~(found.values >= found.sign * threshold)
        endings = [_relation(found, is_above, threshold) for is_above in (True, False)]
        return _verdict(self, found, refused, endings, refused.view(np.uint8))


class Band(Judge[Trisect]):
    """Accepts from where FAR is met, refuses below where FRR is, and leaves the trials between for review."""

    @property
    def ready(self) -> bool:
        return "accept" in self.state

    @property
    def learned(self) -> dict[str, float]:
        return {f"by score, {name}": value for name, value in self.state.items()}

    def learn(self, lesson: Lesson) -> State:
        (curve, sign), spec = _dev_curve(lesson, self.setting), self.spec
        accept = _within(curve, "far", spec.far or 0, spec.using)
        if spec.frr is None:
            return {"accept": sign * accept}
        if (refuse := _within(curve, "frr", spec.frr, spec.using)) >= accept:
            tell(f"one threshold on `{spec.using}` meets both `far` and `frr` on dev, so none are left for review")
            accept = refuse = min(max(curve.at_eer().threshold, accept), refuse)
        return {"accept": sign * accept, "refuse": sign * refuse}

    def judge(self, seen: Seen) -> Verdict:
        found, frame = similarity(seen.masses), self.setting.frame()
        accept, refuse = self.state["accept"], self.state.get("refuse", -found.sign * np.inf)
        positive, negative = found.values >= found.sign * accept, found.values < found.sign * refuse
        boundary = ~positive & ~negative
        endings = [
            f"{_relation(found, True, accept)}: positive",
            f"{_relation(found, False, accept)}: boundary",
            f"{_relation(found, False, refuse)}: negative",
        ]
        verdict = _verdict(self, found, ~positive, endings, boundary + 2 * negative)
        otherwise = frame, frame.singles[frame.index(CLASSES[1])]
        return replace(verdict, settled=positive, boundary=boundary, negative=negative, otherwise=otherwise)


def _verdict(judge: Cut | Band, found: Similarity, refused: Bools, endings: list[str], kinds: Ints) -> Verdict:
    frame, scores = judge.setting.frame(), found.sign * found.values

    def explain(rows: Ints) -> pl.Series:
        return phrase(f"{judge.spec.using}=", scores[rows], lookup(endings, kinds[rows]))

    table = [frame.singles[frame.index(name)] for name in CLASSES]
    return Verdict(explain, Answers(frame, refused.view(np.uint8), table), scores)


def _relation(found: Similarity, is_above: bool, threshold: float) -> str:
    return f" {(('>', '<='), ('<', '>='))[found.sign > 0][is_above]} {threshold:.6g}"


def _dev_curve(lesson: Lesson, setting: Setting) -> tuple[Curve, int]:
    """Of the trials that reach the step or, if those are all of one kind, of every dev trial."""
    step, kinds = lesson.seen.step, np.array([CLASSES.index(name) for name in setting.classes])
    everything = Seen(step, lesson.seen.readings, ALL)
    for seen in (lesson.seen, everything):
        found = similarity(seen.masses)
        curve = found.curve(kinds[lesson.truth if seen is lesson.seen else seen.truth])
        if len(curve.genuine) and len(curve.impostor):
            if seen is everything:
                tell(f"the dev trials that reach a later `{step.op}` are not of both kinds, so it is fixed on them all")
            return curve, found.sign
    message = f"this threshold is fixed on dev trials, and no {CLASSES[bool(len(curve.genuine))]} one has a score"
    raise PolicyError(step.say(Code.DATA, message, 'add `data dev = trials "..."`, with trials of both kinds'))


def _within(curve: Curve, kind: str, rate: float, name: str | None) -> float:
    """The threshold for a FAR or an FRR, with a word on what the dev trials cannot show."""
    found, goal = curve.at_far(rate) if kind == "far" else curve.at_frr(rate), f"`{kind} {rate * 100:g}%` on `{name}`"
    side, trials = ("impostor", found.impostor_trials) if kind == "far" else ("genuine", found.genuine_trials)
    if found.frr == 1:
        tell(f"{goal} puts the threshold beyond every genuine dev score, so no genuine trial is accepted there")
    elif 0 < rate * trials < 1 - 1e-9:
        tell(f"{goal} needs {np.ceil(1 / rate):,.0f} {side} dev trials and has fewer, so it allows no error there")
    return found.threshold
