"""`argmax` and `nearest`, which answer with the best element."""

from functools import cached_property

from demur.belief.candidates import candidates
from demur.belief.distance import nearest
from demur.belief.gauges import with_conflict
from demur.belief.search import Search, best_element
from demur.policy.judge import Answers, Judge, Seen, Verdict
from demur.policy.text import noting_ties
from demur.registry import implements
from demur.setting import State
from demur_dsl.operators.answers import Nearest
from demur_dsl.operators.argmax import Argmax


@implements(Argmax)
class BestElement(Judge[Argmax]):
    def prepare(self) -> State:
        frame = self.setting.frame(self.spec.over)
        if self.spec.measure in {"bel", "pl"} and not frame.exclusive:
            candidates(frame, *self.spec.window(frame))
        return {}

    @cached_property
    def search(self) -> Search:
        spec, frame = self.spec, self.setting.frame(self.spec.over)
        weights = tuple((frame.element(terms), weight) for terms, weight in spec.weights)
        low, high = spec.window(frame) if spec.over else (1, 1)
        return Search(frame, spec.measure, low, high, float(spec.r or 0), weights, spec.epsilon)

    def judge(self, seen: Seen) -> Verdict:
        choice = best_element(seen.masses, self.search)
        reason = f"argmax {self.spec.measure}" + (f" over {self.spec.over}" if self.spec.over else "")
        answers = Answers(self.search.frame, choice.codes, choice.table)
        score = with_conflict(seen.masses, self.spec.measure, choice.score)
        return Verdict(noting_ties(reason, choice.tied), answers, score)


@implements(Nearest)
class NearestElement(Judge[Nearest]):
    def prepare(self) -> State:
        if not (frame := self.setting.frame(self.spec.over)).exclusive:
            candidates(frame, 1, frame.size)
        return {}

    def judge(self, seen: Seen) -> Verdict:
        frame = self.setting.frame(self.spec.over)
        choice = nearest(seen.masses, frame)
        reason = noting_ties(f"nearest over {self.spec.over}", choice.tied)
        return Verdict(reason, Answers(frame, choice.codes, choice.table), choice.score)
