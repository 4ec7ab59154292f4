"""`defer` and `answer`, which settle every row that reaches them."""

import numpy as np

from demur.policy.judge import Answers, Judge, Seen, Verdict
from demur.registry import implements
from demur_dsl.operators.flow import Answer, Defer


@implements(Defer)
class Deferral(Judge[Defer]):
    def judge(self, seen: Seen) -> Verdict:
        return Verdict("defer", deferred=np.ones(len(seen), bool))


@implements(Answer)
class FixedAnswer(Judge[Answer]):
    def judge(self, seen: Seen) -> Verdict:
        frame = self.setting.frame(self.spec.over)
        element = frame.element(self.spec.element)
        answers = Answers(frame, np.zeros(len(seen), np.uint8), [element])
        return Verdict(f"answer {frame.text(element)}", answers, settled=np.ones(len(seen), bool))
