"""The bootstrap over people. Trials that share a person are not independent, so people are drawn, not trials.

A trial counts as often as its claimed person is drawn times as often as its true one is, and a genuine trial as often
as its one person is (Owen, "The pigeonhole bootstrap").
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from demur.arrays import Bools, Floats, Ints
from demur.verification.curve import Curve

DRAWS = 1000
_BUNDLES = 1000
"""More people than this are drawn in bundles, which are as independent of each other as people are."""


@lru_cache(maxsize=2)
def _weights(people: int, seed: int) -> Floats:
    """People × draws: how often each is drawn. The first draw is the data as it is."""
    drawn = np.random.default_rng(seed).multinomial(people, np.full(people, 1 / people), DRAWS)
    return np.ascontiguousarray(np.vstack([np.ones(people), drawn]).T)


@dataclass(frozen=True, eq=False)
class Resampling:
    """The same `people` and `seed` give the same draws, so sums over splits, and gaps between policies, are paired."""

    claimed: Ints
    true: Ints
    people: int
    seed: int

    def count(self, trials: Bools | Ints) -> Floats:
        """How many some trials are, in the data and then in each draw."""
        size = min(self.people, _BUNDLES)
        weights, claimed, true = _weights(size, self.seed), self.claimed[trials] % size, self.true[trials] % size
        alone = claimed == true
        counts = np.bincount(claimed[alone], minlength=size) @ weights
        if not alone.all():
            present, lines = np.unique(true[~alone], return_inverse=True)
            pairs = csr_array((np.ones(len(lines)), (lines, claimed[~alone])), (len(present), size))
            counts += np.einsum("ij,ij->j", pairs @ weights, weights[present])
        return np.asarray(counts)

    def eer(self, scores: Floats, genuine: Bools, curve: Curve) -> Floats:
        """In the data, and then in each draw, where it is read off a grid of thresholds around the data's own."""
        value = curve.at_eer().hter
        near = np.geomspace(1 / 8, 8, 13) * max(value, 1 / len(curve.genuine))
        cuts = curve.landmarks(np.r_[0, near.clip(max=1)])
        bins, scored = cuts.searchsorted(scores, "right"), np.isfinite(scores)
        with np.errstate(invalid="ignore", divide="ignore"):
            frr, passed = (self._below(bins, scored & side, len(cuts)) for side in (genuine, ~genuine))
            gap, draws = 1 - passed - frr, np.arange(DRAWS + 1)
            after = (gap < 0).argmax(axis=0)
            share = gap[after - 1, draws] / (gap[after - 1, draws] - gap[after, draws])
            crossed = frr[after - 1, draws] + share * (frr[after, draws] - frr[after - 1, draws])
        return np.asarray(np.r_[value, crossed[1:] - crossed[0] + value])

    def _below(self, bins: Ints, trials: Bools, cuts: int) -> Floats:
        """The share of some trials below −∞, each cut and ∞; × draws."""
        counts = np.cumsum([self.count(trials & (bins == each)) for each in range(-1, cuts + 1)], axis=0)
        return np.asarray(counts / counts[-1])
