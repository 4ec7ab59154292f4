"""Fits the one factor that turns a classifier's scores into probabilities of the right confidence."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from demur.arrays import Floats, Ints

_Scores = TypeVar("_Scores")


def fit_sharpness(
    trials: Sequence[tuple[_Scores, Ints]], probabilities: Callable[[_Scores, float], Floats], low: float, high: float
) -> float:
    """The factor of least log loss on held-out scores and their true classes.

    One imagined error keeps it finite where every held-out row is right, as in Platt's scaling.
    """
    from scipy.optimize import minimize_scalar

    doubt = 1 / (sum(len(truth) for _, truth in trials) + 2)

    def loss(log_sharpness: float) -> float:
        total = 0.0
        for scores, truth in trials:
            logs = np.log(probabilities(scores, float(np.exp(log_sharpness))) + 1e-15)
            total -= (1 - doubt) * logs[truth, np.arange(len(truth))].sum() + doubt * logs.mean(axis=0).sum()
        return total

    return float(np.exp(minimize_scalar(loss, bounds=np.log([low, high]), options={"xatol": 0.02}).x))
