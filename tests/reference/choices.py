"""Steps that pick an element, by scoring every candidate."""

from typing import NamedTuple

from tests.reference.measures import bel, jousselme

TIE = 1e-12


class Choice(NamedTuple):
    element: frozenset
    score: float
    tied: bool


def best(scores, precedence):
    top = max(scores.values())
    winners = [x for x, score in scores.items() if score >= top - TIE]
    winner = min(winners, key=precedence)
    return Choice(winner, scores[winner], len(winners) > 1)


def argmax(venn, mass, measure, over=None, r=0, window=None, weights=None):
    """`venn` is the model that the mass is read on. Off D^Θ a candidate's size is its number of classes."""
    low, high = (window or (1, len(venn.theta))) if over else (1, 1)
    if over == "D^Θ":
        sizes, precedence = {x: len(x) for x in venn.elements(high)}, venn.precedence
    else:
        sizes = {x: len(venn.named(x)) for x in venn.unions(high)}
        precedence = {x: place for place, x in enumerate(sizes)}.get
    scores = {x: (weights or {}).get(x, 1) * measure(mass, x) / size**r for x, size in sizes.items() if size >= low}
    return best(scores, precedence)


def rejects_by_bel(venn, mass):
    if set(mass) == {venn.theta}:
        return True
    beliefs = {name: bel(mass, venn.holding([name])) for name in venn.classes}
    leaders = [name for name, belief in beliefs.items() if belief >= max(beliefs.values()) - TIE]
    return not any(beliefs[name] >= bel(mass, venn.union(set(venn.classes) - {name})) - TIE for name in leaders)


def nearest(venn, mass, candidates):
    found = best({x: -(jousselme(mass, {x: 1}) ** 2) for x in candidates}, venn.precedence)
    return found._replace(score=(-found.score) ** 0.5)
