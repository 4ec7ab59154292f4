"""`minimise cost` and `undominated`, which weigh acts by a table of losses."""

import numpy as np

from demur.arrays import blocks
from demur.belief.choice import Choice, bitmaps, distinct, first_best, pack
from demur.belief.dominance import undominated
from demur.belief.losses import expected_losses
from demur.policy.judge import Answers, Judge, Seen, Verdict
from demur.policy.text import noting_ties
from demur.registry import implements
from demur.setting import State
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.elements import parse_element
from demur_dsl.operators.answers import Minimise, Undominated


@implements(Minimise)
class LeastCost(Judge[Minimise]):
    def prepare(self) -> State:
        from demur.data.costs import read_costs

        return read_costs(self.spec, self.spec.costs, self.setting)

    def judge(self, seen: Seen) -> Verdict:
        acts, losses = self.state["acts"], np.array(self.state["losses"])
        terms = [parse_element(act, self.setting.classes) for act in acts]
        frame = self.setting.frame("D^Θ" if any(len(term) > 1 for each in terms for term in each) else None)
        refusals = [name for name in ("reject", "defer") if self.state[name]]
        choice = Choice.blank(len(seen), [*map(frame.element, terms), *[frame.theta] * len(refusals)])
        # Ties are judged on losses of at most 1, so that the unit of cost does not matter.
        unit = float(abs(losses).max()) or 1.0
        for rows in blocks(len(seen), len(losses), least=4096):
            gains = expected_losses(
                seen.masses.take(rows), losses / unit, self.spec.attitude, float(self.spec.optimism)
            )
            choice.codes[rows], best, choice.tied[rows] = first_best(-gains)
            choice.score[rows] = 0 - best * unit
        taken = {name: choice.codes == len(acts) + place for place, name in enumerate(refusals)}
        reason = noting_ties(f"least expected cost ({self.spec.attitude})", choice.tied)
        answers = Answers(frame, choice.codes, choice.table)
        return Verdict(reason, answers, choice.score, taken.get("reject"), taken.get("defer"))


@implements(Undominated)
class UndominatedClasses(Judge[Undominated]):
    def prepare(self) -> State:
        if self.spec.costs is None:
            return {}
        from demur.data.costs import read_costs

        state, frame = read_costs(self.spec, self.spec.costs, self.setting), self.setting.frame()
        if state["reject"] or state["defer"] or state["acts"] != [frame.text(single) for single in frame.singles]:
            message = "`undominated` compares classes, so its table needs one row for each class and no other"
            raise PolicyError(self.spec.say(Code.DATA, message, "use `minimise cost` for sets and reject", at="costs"))
        return state

    def judge(self, seen: Seen) -> Verdict:
        losses = np.array(self.state["losses"]) if self.state else None
        holds = undominated(seen.masses, self.spec.by, None if losses is None else losses / (abs(losses).max() or 1))
        packed = bitmaps(len(seen), len(holds))
        pack(holds, packed)
        return Verdict(f"undominated by {self.spec.by}", Answers(self.setting.frame(), *distinct(packed)))
