"""The figures behind one step's verdict on one row: its values, and their gaps to its thresholds."""

from functools import singledispatch
from typing import Any

import numpy as np

from demur.belief.gauges import class_values, probabilities, rival_beliefs, with_conflict
from demur.explain.words import number, some
from demur.policy.judge import Judge, Seen, Verdict
from demur.policy.steps.conformal import ConformalSets
from demur.policy.steps.costs import UndominatedClasses
from demur.policy.steps.reject import BeliefRule, Threshold
from demur.policy.steps.threshold import Band, Cut
from demur.policy.steps.trisect import ByRow

_SHOWN = 8


@singledispatch
def workings(judge: Judge[Any], seen: Seen, verdict: Verdict) -> list[str]:
    score = [] if verdict.score is None else [f"score {number(verdict.score[0])}"]
    return [reason_of(verdict), *score]


def reason_of(verdict: Verdict) -> str:
    return verdict.reason if isinstance(verdict.reason, str) else str(verdict.reason(np.zeros(1, np.intp))[0])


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
def _on_scores(judge: Cut | Band, seen: Seen, verdict: Verdict) -> list[str]:
    assert verdict.score is not None
    cuts = {"threshold": judge.spec.at, **judge.state} if isinstance(judge, Cut) else judge.state
    gaps = (_against(verdict.score[0], cut, f"{name} =") for name, cut in cuts.items())
    return [f"{judge.spec.using} = {number(verdict.score[0])}, {' and '.join(gaps)}"]


@workings.register
def _conformal(judge: ConformalSets, seen: Seen, verdict: Verdict) -> list[str]:
    shares, classes = probabilities(seen.masses)[:, 0], judge.setting.classes
    cuts, lines = np.broadcast_to(judge.state["thresholds"], shares.shape), []
    for place in np.argsort(-shares, kind="stable")[:_SHOWN]:
        if judge.spec.score == "lac":
            gap = _against(shares[place], max(1 - cuts[place], 0), "the least that is let in,")
        else:
            before = shares[shares > shares[place]].sum()
            gap = f"likelier classes hold {number(before)}, {_against(before, cuts[place], 'the most allowed,')}"
        lines.append(f"betP({classes[place]}) = {number(shares[place])}, {gap}")
    return lines


@workings.register
def _undominated(judge: UndominatedClasses, seen: Seen, verdict: Verdict) -> list[str]:
    low, high = (class_values(seen.masses, measure)[:, 0] for measure in ("bel", "pl"))
    spans = [
        f"{judge.setting.classes[at]} {number(low[at])}..{number(high[at])}" for at in np.argsort(-high, kind="stable")
    ]
    return [f"from belief to plausibility: {some(spans, _SHOWN)}"]


def _against(value: float, cut: float, name: str) -> str:
    if abs(value - cut) <= 1e-12 * min(abs(cut), 1):
        return f"level with {name} {number(cut)}"
    return f"{number(abs(value - cut))} {'above' if value > cut else 'below'} {name} {number(cut)}"
