"""`conformal`: split conformal sets on the classes' betP.

`lac` is Sadinle, Lei and Wasserman's score, 1 − p. `aps` is Romano, Sesia and Candès's with no random draw: the
probability of the classes that are likelier. So an `aps` set always holds the likeliest class.
"""

import numpy as np

from demur.arrays import TIE, Bools, Floats, blocks
from demur.belief.choice import bitmaps, distinct, pack
from demur.belief.gauges import probabilities
from demur.belief.ranking import running_sums
from demur.notes import tell
from demur.policy.guarantees import conformal_quantile, rows_needed
from demur.policy.judge import Answers, Judge, Lesson, Seen, Verdict
from demur.policy.text import lookup
from demur.registry import implements
from demur.setting import State
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import listing
from demur_dsl.operators.answers import Conformal


@implements(Conformal)
class ConformalSets(Judge[Conformal]):
    @property
    def ready(self) -> bool:
        return "thresholds" in self.state

    @property
    def learned(self) -> dict[str, float]:
        labels = [f"threshold of {name}" for name in self.setting.classes] if self.spec.per else ["threshold"]
        return dict(zip(labels, self.state.get("thresholds", ()), strict=False))

    def learn(self, lesson: Lesson) -> State:
        coverage, truth, classes = self.spec.coverage, lesson.truth, self.setting.classes
        if len(truth) < (needed := rows_needed(coverage)):
            message = (
                f"a coverage of {100 * coverage:g}% needs {needed:,} calibration rows, and there are {len(truth):,}"
            )
            raise PolicyError(self.spec.say(Code.DATA, message, "lower the coverage, or add rows", at="coverage"))
        shares = probabilities(lesson.seen.masses)
        own = shares[truth, np.arange(len(truth))]
        scores = 1 - own if self.spec.score == "lac" else (shares * (shares > own + TIE)).sum(axis=0)
        counts = np.bincount(truth, minlength=len(classes))
        if scarce := [
            name for name, count in zip(classes, counts, strict=True) if count < (needed if self.spec.per else 1)
        ]:
            lack = f"fewer than the {needed} calibration rows needed" if self.spec.per else "no calibration row"
            effect = "is in every set" if self.spec.per else "may be covered less often"
            message = f"{self.spec.span() or 'conformal'}: a class with {lack} {effect}: {listing(scarce, 'and')}"
            tell(message)
        parts = [scores[truth == place] for place in range(len(classes))] if self.spec.per else [scores]
        return {"thresholds": [conformal_quantile(part, coverage) for part in parts]}

    def judge(self, seen: Seen) -> Verdict:
        frame, thresholds = self.setting.frame(), np.array(self.state["thresholds"])[:, None] + TIE
        packed, score = bitmaps(len(seen), frame.size), np.empty(len(seen))
        for rows in blocks(len(seen), frame.size):
            shares = probabilities(seen.masses.take(rows))
            holds = shares >= 1 - thresholds if self.spec.score == "lac" else _adaptive(shares, thresholds)
            pack(holds, packed[rows])
            np.einsum("ij,ij->j", shares, holds, out=score[rows])
        codes, table = distinct(packed)
        empty = codes == (table.index(0) if 0 in table else -1)
        reasons = [f"conformal set at {100 * self.spec.coverage:g}%", "the conformal set is empty"]
        answers = Answers(frame, codes, table)
        return Verdict(lambda rows: lookup(reasons, empty[rows].view(np.uint8)), answers, score, rejected=empty)


def _adaptive(shares: Floats, thresholds: Floats) -> Bools:
    """A class is in the set if it is as likely as the last one that its threshold lets in."""
    ascending = shares.T.copy()
    ascending.sort(axis=1)
    before, ends = running_sums(ascending)[:-1], np.arange(1, len(ascending) + 1) * len(shares) - 1
    lowest = [ascending.take(ends - (before <= threshold).sum(axis=0, dtype=np.uint16)) for threshold in thresholds]
    return np.asarray(shares >= np.array(lowest) - TIE)
