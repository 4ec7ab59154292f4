"""`reject`: outright, by the belief rule, or by a threshold."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from demur.arrays import TIE, Floats, Ints
from demur.belief.choice import first_best
from demur.belief.gauges import ambiguous, class_values, gauge, ignorance, rival_beliefs, with_conflict
from demur.belief.masses import Masses
from demur.notes import tell
from demur.policy.guarantees import answers_needed, certify, conformal_quantile, cuts_between, rows_needed
from demur.policy.judge import Judge, Lesson, Seen, Verdict
from demur.policy.text import lookup, phrase
from demur.registry import implements
from demur.setting import Setting, State
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.frame import write
from demur_dsl.operators.reject import Reject

if TYPE_CHECKING:
    import polars as pl


@implements(Reject)
def _rejection(spec: Reject, setting: Setting, state: State | None = None) -> Judge[Reject]:
    kind: Any = Refusal if spec.by is None else Threshold if spec.criteria else BeliefRule
    judge: Judge[Reject] = kind(spec, setting, state)
    return judge


class Refusal(Judge[Reject]):
    def judge(self, seen: Seen) -> Verdict:
        return Verdict("reject", rejected=np.ones(len(seen), bool))


class BeliefRule(Judge[Reject]):
    def judge(self, seen: Seen) -> Verdict:
        masses = seen.masses
        return Verdict(lambda rows: self._explain(masses.take(rows)), rejected=ambiguous(masses))

    def doubt(self, seen: Seen) -> Floats:
        _, own, rivals = _contest(seen.masses)
        return rivals - own

    def _explain(self, masses: Masses) -> pl.Series:
        classes = self.setting.classes
        others = [
            write([[other] for other in classes if other != name]) if len(classes) <= 5 else "the others"
            for name in classes
        ]
        best, own, rivals = _contest(masses)
        own, rivals = (with_conflict(masses, "bel", values) for values in (own, rivals))
        opening = lookup([f"bel({write([[name]])})=" for name in classes], best)
        reasons = phrase(opening, own, lookup([f" < bel({text})=" for text in others], best), rivals, digits=4)
        if own.min(initial=1) > TIE:
            return reasons
        return reasons.scatter(np.flatnonzero(ignorance(masses) >= 1 - TIE), "total ignorance")


def _contest(masses: Masses) -> tuple[Ints, Floats, Floats]:
    """A most believed class, its belief, and that of its rivals."""
    beliefs = class_values(masses, "bel")
    best, top, tied = first_best(beliefs)
    rivals = rival_beliefs(masses)
    if (rows := np.flatnonzero(tied)).size:
        best[rows] = np.where(beliefs[:, rows] >= top[rows] - TIE, rivals[:, rows], np.inf).argmin(axis=0)
    return best, top, rivals[best, np.arange(len(best))]


class Threshold(Judge[Reject]):
    """Works on *doubt*: the gauge, signed so that a row is rejected when its doubt is over the cut."""

    def prepare(self) -> State:
        given = self.spec.above if self.spec.rejects_high else self.spec.below
        if given is None or given == "auto":
            return {}
        with np.errstate(divide="ignore"):
            return {"cut": self._sign * float(-np.log1p(-given) if self.spec.by == "conflict" else given)}

    @property
    def ready(self) -> bool:
        return "cut" in self.state

    @property
    def _sign(self) -> int:
        return 1 if self.spec.rejects_high else -1

    def doubt(self, seen: Seen) -> Floats:
        values = (
            seen.novelty[0] if self.spec.by == "novelty" else gauge(seen.masses, str(self.spec.by), self.spec.epsilon)
        )
        return values if self.spec.rejects_high else -values

    def shown(self, doubt: Any) -> Any:
        """A doubt or a cut as the gauge's own value."""
        return 0 - np.expm1(-self._sign * doubt) if self.spec.by == "conflict" else self._sign * doubt + 0.0

    def judge(self, seen: Seen) -> Verdict:
        doubt, cut = self.doubt(seen), self.state["cut"]
        return Verdict(lambda rows: self.explain(doubt[rows], np.array([cut])), rejected=doubt > cut + TIE)

    def explain(self, doubt: Floats, cuts: Floats) -> pl.Series:
        cuts, codes = np.unique(cuts, return_inverse=True)
        gauge, side, show = str(self.spec.by), ">" if self.spec.rejects_high else "<", self.shown
        if gauge == "conflict" and self.spec.learns:
            # Conflicts near 1 all print as 1, and what is left of 1 tells them apart.
            gauge, side, show = "1 - conflict", "<", lambda doubt: np.exp(-doubt)
        tails = [
            f" {side} {show(cut):.6g}" if cut > -np.inf else ", and training left no value to accept" for cut in cuts
        ]
        return phrase(f"{gauge}=", show(doubt), tails[0] if len(tails) == 1 else lookup(tails, codes))

    def candidates(self, field: str, seen: Seen) -> Floats:
        if field == "rate":
            return np.linspace(0, 1, 101)[1:-1][np.arange(1, 100) * (len(seen) + 1) >= 100].round(2)
        return cuts_between(self.doubt(seen))

    def tuned(self, field: str, value: float) -> State:
        return super().tuned(field, value) if field == "rate" else {"cut": value}

    @property
    def learned(self) -> dict[str, float]:
        if not self.spec.learns or not self.ready:
            return {}
        side = "above" if self.spec.rejects_high else "below"
        gauge = "weight of conflict" if self.spec.by == "conflict" else self.spec.by
        return {**super().learned, f"by {gauge} {side}": self._sign * self.state["cut"] + 0.0}

    def learn(self, lesson: Lesson) -> State:
        if self.spec.risk is not None:
            return {"cut": self._certify(lesson, self.spec.risk)}
        keep = 1 - float(self.spec.rate or 0)
        if len(lesson.truth) < rows_needed(keep):
            message = f"this rate needs {rows_needed(keep):,} training rows, and {len(lesson.truth):,} reach this step"
            raise PolicyError(self.spec.say(Code.DATA, message, "raise the rate, or add rows", at="rate"))
        return {"cut": conformal_quantile(self.doubt(lesson.seen), keep)}

    def _certify(self, lesson: Lesson, risk: float) -> float:
        assert lesson.pilot
        (doubt, wrong), pilot = self._errors(lesson), self._errors(lesson.pilot())
        cut = certify(doubt, wrong, *pilot, risk, self.spec.confidence)
        if cut == -np.inf:
            needed = answers_needed(risk, self.spec.confidence)
            message = (
                f"{self.spec.span() or 'reject'}: no threshold certifies a risk of {100 * risk:g}%, so every row is "
                f"rejected; it takes {needed:,} calibration rows with no error among them, or more with some"
            )
            tell(message)
        return cut

    def _errors(self, lesson: Lesson) -> tuple[Floats, Any]:
        return self.doubt(lesson.seen)[lesson.answered], lesson.wrong[lesson.answered]
