"""The workings of the steps that choose the best of some candidates."""

from dataclasses import replace

import numpy as np

from demur.belief.gauges import with_conflict
from demur.belief.losses import expected_losses
from demur.belief.masses import Masses
from demur.belief.search import Search, best_element
from demur.explain.algorithms import searching
from demur.explain.words import number
from demur.explain.workings import workings
from demur.policy.judge import Seen, Verdict
from demur.policy.steps.choose import BestElement, NearestElement
from demur.policy.steps.costs import LeastCost

_RANKED = 4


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
def _least_cost(judge: LeastCost, seen: Seen, verdict: Verdict) -> list[str]:
    state, spec = judge.state, judge.spec
    acts = [*state["acts"], *(f"({name})" for name in ("reject", "defer") if state[name])]
    losses = expected_losses(seen.masses, np.array(state["losses"]), spec.attitude, float(spec.optimism))[:, 0]
    order = np.argsort(losses, kind="stable")[:_RANKED]
    return _podium([(acts[place], losses[place]) for place in order], f"expected cost ({spec.attitude})")
