"""From a similarity to the log-odds that its trial is genuine, at equal priors."""

import numpy as np

from demur.arrays import Floats
from demur.verification.curve import Curve

_MOST_SCORES = 50_000
_TAIL = 0.01


def calibrate(curve: Curve) -> tuple[float, float]:
    """The slope and offset of a logistic fit in which both kinds of trial weigh the same.

    The targets stop short of 0 and 1, so that scores which never overlap still give a finite slope (Platt,
    "Probabilistic outputs for support vector machines and comparisons to regularized likelihood methods").
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    sides = [each[(step := len(each) // _MOST_SCORES + 1) // 2 :: step] for each in (curve.genuine, curve.impostor)]
    sizes = np.array([len(each) for each in sides])
    # A stand-in such as −1e30 for "no match" must not set the scale.
    ends = np.array([np.quantile(each, [_TAIL, 1 - _TAIL], method="nearest") for each in sides])
    low, high = ends.min(), ends.max()
    centre, unit = low / 2 + high / 2, high / 2 - low / 2 or 1.0
    scores = (np.concatenate(sides).clip(low, high) - centre) / unit
    doubt = 1 / (2 + np.array([len(curve.genuine), len(curve.impostor)]))
    targets, weights = np.repeat([1 - doubt[0], doubt[1]], sizes), np.repeat(1 / sizes, sizes)

    def loss(line: Floats) -> tuple[float, Floats]:
        odds = line[0] * scores + line[1]
        residuals = weights * (expit(odds) - targets)
        return weights @ (np.logaddexp(0, odds) - targets * odds), np.array([residuals @ scores, residuals.sum()])

    options = {"ftol": 1e-14, "gtol": 1e-10}
    slope, offset = minimize(loss, [0.0, 0.0], jac=True, bounds=[(0, None), (None, None)], options=options).x
    return float(slope / unit), float(offset - slope * centre / unit)
