"""DET curves, expected performance curves and histograms, from each split's scores."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit, logit

from demur.arrays import Floats
from demur.metrics.error_rates import System
from demur.study.rounding import written
from demur.study.trial_results import Det, Histogram, SystemCurves
from demur.verification.curve import Curve

_RATES = np.r_[0, expit(np.linspace(-12, 12, 97)), 1]
"""Close together at both ends, as on the axes of a DET curve."""
_WEIGHTS = np.arange(1, 20) / 20
_BINS = 40


def system_curves(sides: Mapping[str, Sequence[System]]) -> SystemCurves:
    """From the dev and the test scores of each split."""
    tests, first = [each.curve for each in sides["test"]], sides["test"][0]
    epc = [
        [test.at(dev.curve.at_cost(weight).threshold).hter for weight in _WEIGHTS]
        for dev, test in zip(sides.get("dev", ()), tests, strict=False)
    ]
    return SystemCurves(
        {name: _det([each.curve for each in systems]) for name, systems in sides.items()},
        written(np.mean(epc, axis=0)) if epc else [],
        "log-odds of genuine" if first.is_probability else "similarity" if first.sign > 0 else "distance",
        _histogram(tests, first),
    )


def _det(curves: Sequence[Curve]) -> Det:
    """The splits' scores may be on scales of their own, so their curves are averaged at equal FAR."""
    if len(curves) == 1:
        far, frr = curves[0].errors(np.r_[curves[0].landmarks(_RATES), np.inf])
    else:
        found = [[curve.at_far(rate) for rate in _RATES[::-1]] for curve in curves]
        far, frr = np.mean([[(each.far, each.frr) for each in line] for line in found], axis=0).T
    points = dict.fromkeys(zip(written(far), written(frr), strict=True))
    return Det([far for far, _ in points], [frr for _, frr in points])


def _histogram(curves: Sequence[Curve], system: System) -> Histogram:
    def shown(scores: Floats) -> Floats:
        return np.asarray(logit(scores.clip(1e-16, 1 - 1e-16)) if system.is_probability else system.sign * scores)

    sides = [shown(np.concatenate([getattr(each, kind) for each in curves])) for kind in ("genuine", "impostor")]
    # The outermost scores count in the end bins, so that one of them cannot squeeze the rest into a single bin.
    ends = np.array([np.quantile(each, [0.001, 0.999], method="nearest") for each in sides])
    low, high = ends.min(), ends.max()
    margin = 0 if high - low > 1e-9 * max(abs(low), abs(high)) else abs(high) / 2 or 0.5
    edges = np.linspace(low - margin, high + margin, _BINS + 1)
    shares = (np.histogram(each.clip(low, high), edges)[0] / len(each) for each in sides)
    return Histogram(edges.tolist(), *map(written, shares))
