"""Expected losses and dominance. An act is a dict of its loss for each true class."""

from functools import cache
from itertools import product

import numpy as np
from scipy.optimize import brentq, linprog

from tests.reference.measures import probabilities
from tests.reference.rules import normalised

SLACK = 1e-9


@cache
def owa_weights(count, optimism):
    """The weights of greatest entropy, best case first. They are a geometric series (O'Hagan)."""
    if count == 1 or optimism in {0, 1}:
        return np.eye(count)[0 if optimism else -1]
    goodness = np.linspace(1, 0, count)

    def series(slope):
        return np.exp(slope * goodness) / np.exp(slope * goodness).sum()

    return series(brentq(lambda slope: series(slope) @ goodness - optimism, -200, 200, xtol=1e-14))


def expected_loss(venn, mass, act, attitude, optimism=0.5):
    if attitude == "pignistic":
        return sum(p * act[name] for name, p in zip(venn.classes, probabilities(venn, mass), strict=True))
    summary = {
        "pessimistic": max,
        "optimistic": min,
        "hurwicz": lambda losses: optimism * min(losses) + (1 - optimism) * max(losses),
        "owa": lambda losses: owa_weights(len(losses), optimism) @ sorted(losses),
    }[attitude]
    return sum(value * summary([act[name] for name in venn.named(x)]) for x, value in normalised(mass).items())


def interval(venn, mass, acts):
    ceiling = min(expected_loss(venn, mass, act, "pessimistic") for act in acts)
    return [i for i, act in enumerate(acts) if expected_loss(venn, mass, act, "optimistic") <= ceiling + SLACK]


def maximality(venn, mass, acts):
    def beats(rival, act):
        regret = {name: act[name] - rival[name] for name in act}
        return expected_loss(venn, mass, regret, "optimistic") > SLACK

    return [i for i, act in enumerate(acts) if not any(beats(rival, act) for rival in acts)]


def e_admissibility(venn, mass, acts):
    """The acts that are best under some way of sharing each mass among its classes."""
    mass = normalised(mass)
    shares = [(x, name) for x, name in product(mass, venn.classes) if name in venn.named(x)]
    totals = [[float(x == y) for y, _ in shares] for x in mass]

    def feasible(act):
        regrets = [[act[name] - rival[name] for _, name in shares] for rival in acts]
        return linprog(np.zeros(len(shares)), regrets, np.zeros(len(acts)), totals, list(mass.values())).success

    return [i for i, act in enumerate(acts) if feasible(act)]


CRITERIA = {criterion.__name__: criterion for criterion in (interval, maximality, e_admissibility)}


def zero_one(venn):
    return [{truth: float(truth != name) for truth in venn.classes} for name in venn.classes]
