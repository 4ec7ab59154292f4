"""Studies of made-up data whose true values are known. `python -m tests.study.simulation` runs the full set."""

import sys
from collections import defaultdict

import numpy as np
import polars as pl
from scipy.special import expit

from tests.study.samples import run

GIVEN = 'evidence one = probabilities "p_*"\nevidence two = probabilities "q_*"\n'
LEARNED = """
features left = columns "x"
features right = columns "y"
evidence one = logistic using left
evidence two = logistic using right
"""
TWINS = "policy first = argmax betP using one\npolicy second = argmax betP using two\n"
WATCHED = ("accuracy", "mean_class_accuracy", "auroc", "aurc")


def population(random, rows, groups=None):
    """Two equally good scores. With groups, which differ in size, each score is much better on some than on others."""
    labels, subject = random.integers(2, size=rows), np.arange(rows)
    skill = np.ones((2, rows))
    if groups:
        sizes = random.lognormal(0, 0.5, groups)
        subject = random.choice(groups, rows, p=sizes / sizes.sum())
        skill = random.normal(1, 0.8, (2, groups))[:, subject]
    x, y = (1 - 2 * labels) * skill + random.normal(size=(2, rows))
    shares = {"p_0": expit(x), "p_1": expit(-x), "q_0": expit(y), "q_1": expit(-y)}
    return pl.DataFrame({"x": x, "y": y, **shares, "subject": subject, "label": labels})


def simulate(evidence, study, groups, draws, rows=400):
    """By metric: how often the interval holds the truth, and its mean width over that of an ideal one."""
    large = population(np.random.default_rng(0), 200_000, groups and 50_000)
    truth = run(f"{GIVEN}{TWINS}study folds 2", large)["first"].metrics
    text = f"{evidence}{TWINS}study {study}" + (", group=subject" if groups else "")
    found, different = defaultdict(list), 0
    for draw in range(1, draws + 1):
        comparison = run(text, population(np.random.default_rng(draw), rows, groups))
        gaps = comparison["second"].versus_baseline
        different += any(gap.significant for gap in gaps.values())
        for name, each in (
            {name: comparison["first"].metrics[name] for name in WATCHED} | {"gap": gaps["u65"]}
        ).items():
            found[name].append((each.value, each.low, each.high, 0 if name == "gap" else truth[name].value))
    summary = {}
    for name, lines in found.items():
        value, low, high, true = np.array(lines, float).T
        summary[name] = ((low <= true) & (true <= high)).mean(), (high - low).mean() / (3.92 * value.std())
    return summary, different / draws


def main(draws=300):
    for kind, evidence in {"given": GIVEN, "learned": LEARNED}.items():
        for groups in (None, 30):
            for study in ("folds 5 with repeats=2", "holdout 30% with seed=0", "holdout 70% with repeats=3"):
                summary, different = simulate(evidence, study, groups, draws)
                cells = "  ".join(f"{name} {held:.0%} ×{width:.1f}" for name, (held, width) in summary.items())
                print(f"{kind}, groups={groups}, {study}: {cells}  different {different:.1%}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
