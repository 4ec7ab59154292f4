"""Scores with an effect of each person, on which the true rates are known.

`python -m tests.verification.simulation` prints how often the intervals hold them.
"""

from statistics import NormalDist

import numpy as np
import polars as pl
from scipy.stats import binomtest

import demur

GENUINE_MEAN = 3.5


def trials(random, clients, impostors, effect=0.5, prefix="p"):
    """Four genuine trials a client, and four for each impostor and client. Both kinds have a deviation of 1."""
    claimed = np.r_[np.arange(clients), np.tile(np.arange(clients), impostors)].repeat(4)
    true = np.r_[np.arange(clients), clients + np.arange(impostors).repeat(clients)].repeat(4)
    as_claimed, as_true, as_self = random.normal(0, effect, (3, clients + impostors))
    people = np.where(claimed == true, GENUINE_MEAN + 2**0.5 * as_self[true], as_claimed[claimed] + as_true[true])
    names = np.array([f"{prefix}{number}" for number in range(clients + impostors)])
    scores = people + random.normal(0, (1 - 2 * effect**2) ** 0.5, len(true))
    return {"claimed": names[claimed], "true": names[true], "score": scores}


def coverage(runs, clients, impostors, effect=0.5, far=0.01):
    threshold, normal = NormalDist().inv_cdf(1 - far), NormalDist()
    frr = normal.cdf(threshold - GENUINE_MEAN)
    truth = {"far": far, "frr": frr, "hter": (far + frr) / 2, "eer": normal.cdf(-GENUINE_MEAN / 2)}
    held = dict.fromkeys([*truth, "binomial far"], 0)
    for seed in range(runs):
        test = pl.DataFrame(trials(np.random.default_rng(seed), clients, impostors, effect))
        policy = f'data test = trials "-"\npolicy fixed = threshold at {threshold}'
        found = demur.run(policy, {"test": test}, jobs=1)["fixed"].metrics
        for name, value in truth.items():
            held[name] += found[name].low <= value <= found[name].high
        low, high = binomtest(found["far"].count, found["far"].total).proportion_ci(method="wilson")
        held["binomial far"] += low <= far <= high
    return {name: count / runs for name, count in held.items()}


if __name__ == "__main__":
    for setting in ((200, 25, 0.5), (200, 25, 0.3), (50, 10, 0.5), (50, 10, 0.0), (27, 9, 0.6)):
        print("clients, impostors, effect:", *setting, coverage(400, *setting), flush=True)
