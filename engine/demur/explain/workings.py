"""The figures behind one step's verdict on one row: scores, runners-up and gaps. All come from the step's own judge."""

from dataclasses import replace
from functools import singledispatch
from typing import Any

import numpy as np

from demur.belief.gauges import class_values, probabilities, rival_beliefs, with_conflict
from demur.belief.losses import expected_losses
from demur.belief.masses import Masses
from demur.belief.search import Search, best_element
from demur.explain.algorithms import searching
from demur.explain.words import number, some
from demur.policy.judge import Judge, Seen, Verdict
from demur.policy.steps.choose import BestElement, NearestElement
from demur.policy.steps.conformal import ConformalSets
from demur.policy.steps.costs import LeastCost, UndominatedClasses
from demur.policy.steps.reject import BeliefRule, Threshold
from demur.policy.steps.trisect import ByRow

_RANKED = 4


@singledispatch
def workings(judge: Judge[Any], seen: Seen, verdict: Verdict) -> list[str]:
    score = [] if verdict.score is None else [f"score {number(verdict.score[0])}"]
    return [reason_of(verdict), *score]


def reason_of(verdict: Verdict) -> str:
    return verdict.reason if isinstance(verdict.reason, str) else str(verdict.reason(np.zeros(1, np.intp))[0])


def _ranking(masses: Masses, search: Search) -> list[tuple[int, float]]:
    """The engine's own search, again and again with the winners so far weighted 0."""
    found: dict[int, float] = {}
    for _ in range(_RANKED):
        weights = {**dict(search.weights), **dict.fromkeys(found, 0.0)}
        choice = best_element(masses, replace(search, weights=tuple(weights.items())))
        found.setdefault(choice.table[choice.codes[0]], float(choice.score[0]))
    return list(found.items())


def _podium(ranked: list[tuple[str, float]], what: str) -> list[str]:
    width, lines = min(max(len(name) for name, _ in ranked), 48), []
    for place, (name, score) in enumerate(ranked):
        gap = abs(score - ranked[0][1])
        remark = "best" if not place else f"behind by {number(gap)}" if gap > 1e-12 else "tied, and loses the tie"
        lines.append(f"  {name:<{width}}  {number(score):<9} {remark}")
    return [f"{what}:", *lines]


@workings.register
def _argmax(judge: BestElement, seen: Seen, verdict: Verdict) -> list[str]:
    search, masses = judge.search, seen.masses
    scale = float(with_conflict(masses, search.measure, np.ones(1))[0])
    ranked = [(search.frame.text(element), score * scale) for element, score in _ranking(masses, search)]
    formula = "weight × " * bool(search.weights) + search.measure + (f" / size^{search.r:g}" if search.r else "")
    return [*_podium(ranked, formula), *([f"The planner {searching(search, masses)}."] if judge.spec.over else [])]


@workings.register
def _nearest(judge: NearestElement, seen: Seen, verdict: Verdict) -> list[str]:
    assert verdict.score is not None
    frame = judge.setting.frame(judge.spec.over)
    ranked = _ranking(seen.masses, Search(frame, "jaccard", 1, frame.size))
    # A squared distance is a constant less the score.
    constant = verdict.score[0] ** 2 + ranked[0][1]
    return _podium([(frame.text(each), max(constant - score, 0) ** 0.5) for each, score in ranked], "distance")


@workings.register
def _belief_rule(judge: BeliefRule, seen: Seen, verdict: Verdict) -> list[str]:
    masses = seen.masses
    own, rivals = (
        with_conflict(masses, "bel", each)[:, 0] for each in (class_values(masses, "bel"), rival_beliefs(masses))
    )
    best = np.lexsort((rivals, -own))[0]
    if not own[best] and not rivals[best] and verdict.rejected is not None and verdict.rejected[0]:
        return [reason_of(verdict)]
    contest = f"bel({masses.classes[best]}) = {number(own[best])}"
    return [f"{contest}, {_against(own[best], rivals[best], 'the belief in the other classes,')}"]


@workings.register
def _threshold(judge: Threshold, seen: Seen, verdict: Verdict) -> list[str]:
    doubt, cut, by = judge.doubt(seen)[0], judge.state["cut"], judge.spec.by
    if by == "conflict" and judge.spec.learns:
        return [f"1 - conflict = {number(np.exp(-doubt))}, {_against(np.exp(-doubt), np.exp(-cut), 'the threshold')}"]
    return [f"{by} = {number(judge.shown(doubt))}, {_against(judge.shown(doubt), judge.shown(cut), 'the threshold')}"]


@workings.register
def _trisect(judge: ByRow, seen: Seen, verdict: Verdict) -> list[str]:
    assert verdict.answers
    assert verdict.score is not None
    frame, codes, table = verdict.answers
    if judge.spec.oracle:
        return [reason_of(verdict)]
    value = judge.state["recalls"][codes[0]] if judge.spec.what else verdict.score[0]
    gaps = [
        _against(value, cut, name) for name, cut in zip(("α =", "β ="), judge.thresholds, strict=True) if cut > -np.inf
    ]
    return [f"{judge.spec.by}({frame.text(table[codes[0]])}) = {number(value)}, {' and '.join(gaps)}"]


@workings.register
def _conformal(judge: ConformalSets, seen: Seen, verdict: Verdict) -> list[str]:
    shares, classes = probabilities(seen.masses)[:, 0], judge.setting.classes
    cuts, lines = np.broadcast_to(judge.state["thresholds"], shares.shape), []
    for place in np.argsort(-shares, kind="stable")[: 2 * _RANKED]:
        if judge.spec.score == "lac":
            gap = _against(shares[place], max(1 - cuts[place], 0), "the least that is let in,")
        else:
            before = shares[shares > shares[place]].sum()
            gap = f"likelier classes hold {number(before)}, {_against(before, cuts[place], 'the most allowed,')}"
        lines.append(f"betP({classes[place]}) = {number(shares[place])}, {gap}")
    return lines


@workings.register
def _least_cost(judge: LeastCost, seen: Seen, verdict: Verdict) -> list[str]:
    state, spec = judge.state, judge.spec
    acts = [*state["acts"], *(f"({name})" for name in ("reject", "defer") if state[name])]
    losses = expected_losses(seen.masses, np.array(state["losses"]), spec.attitude, float(spec.optimism))[:, 0]
    order = np.argsort(losses, kind="stable")[:_RANKED]
    return _podium([(acts[place], losses[place]) for place in order], f"expected cost ({spec.attitude})")


@workings.register
def _undominated(judge: UndominatedClasses, seen: Seen, verdict: Verdict) -> list[str]:
    low, high = (class_values(seen.masses, measure)[:, 0] for measure in ("bel", "pl"))
    spans = [
        f"{judge.setting.classes[at]} {number(low[at])}..{number(high[at])}" for at in np.argsort(-high, kind="stable")
    ]
    return [f"from belief to plausibility: {some(spans, 2 * _RANKED)}"]


def _against(value: float, cut: float, name: str) -> str:
    if abs(value - cut) <= 1e-12 * min(abs(cut), 1):
        return f"level with {name} {number(cut)}"
    return f"{number(abs(value - cut))} {'above' if value > cut else 'below'} {name} {number(cut)}"
