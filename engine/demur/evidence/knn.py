"""`knn`: Denœux, "A k-nearest neighbor classification rule based on Dempster-Shafer theory".

A neighbour of class c at distance d puts α·exp(−γ_c·d²) on c and the rest on Θ, and Dempster's rule fuses them.
α and the γ's are learned on held-out training rows, as Zouhal and Denœux do, but by log loss.
"""

import numpy as np

from demur.arrays import Floats, Ints
from demur.belief.masses import Masses
from demur.belief.rules.support import from_support
from demur.belief.status import Status
from demur.data.splits import inner_folds
from demur.evidence.base import Examples, Learner
from demur.evidence.neighbours import nearest
from demur.registry import implements
from demur.setting import State
from demur_dsl.operators.evidence import Knn

_HELD_OUT, _HELD_OUT_A_CLASS = 200, 25
"""So many rows are enough to set α, and each γ."""
_PULL = 2.0
"""How strongly each class's log γ is drawn to their mean, so that a small class cannot run away."""


@implements(Knn)
class KnnLearner(Learner[Knn]):
    def fit(self, examples: Examples) -> State:
        from scipy.optimize import minimize

        state: State = {"features": examples.features, "truth": examples.truth}
        labels, squares, truth = self._held_out(examples)
        typical = max(float(squares.mean()), 1e-100)
        count = self.frame.size
        arguments = (labels, squares / typical, truth, count)
        bounds = [(0.05, 0.999)] + [(-8, 8)] * count
        best = minimize(_loss, np.r_[0.9, np.zeros(count)], arguments, "L-BFGS-B", jac=True, bounds=bounds).x
        return {**state, "alpha": float(best[0]), "gammas": np.exp(best[1:]) / typical}

    def refit(self, examples: Examples, whole: State) -> State:
        return {
            "features": examples.features,
            "truth": examples.truth,
            "alpha": whole["alpha"],
            "gammas": whole["gammas"],
        }

    def weigh(self, state: State, features: Floats) -> Masses:
        places, squares = nearest(state["features"], features, self.spec.k)
        labels = state["truth"][places]
        support = _support(state["alpha"] * np.exp(-state["gammas"][labels] * squares), labels, self.frame.size)
        weights, log_total = from_support(support)
        return self.masses(weights, Status(log_agreement=lambda: log_total - support.sum(axis=0)))

    def _held_out(self, examples: Examples) -> tuple[Ints, Floats, Ints]:
        """For rows that were held out: their neighbours' classes and squared distances, and their own classes."""
        folds = [fold for fold in inner_folds(examples.truth, examples.groups, 10, self.setting.seed) if fold[0].size]
        folds = folds or [(np.arange(len(examples.truth)),) * 2]
        k, parts = min(self.spec.k, *(len(fit) for fit, _ in folds)), []
        enough = _HELD_OUT + _HELD_OUT_A_CLASS * self.frame.size
        for fit, held in folds[: -(-len(folds) * enough // len(examples.truth))]:
            places, squares = nearest(examples.features[fit], examples.features[held], k)
            parts.append((examples.truth[fit][places], squares, examples.truth[held]))
        labels, squares, truth = (np.concatenate(column) for column in zip(*parts, strict=True))
        return labels, squares, truth


def _support(strengths: Floats, labels: Ints, count: int) -> Floats:
    """Classes × rows: −Σ log(1 − s) over each class's neighbours."""
    cells = labels.astype(np.intp) * len(labels) + np.arange(len(labels))[:, None]
    sums = np.bincount(cells.ravel(), -np.log1p(-strengths).ravel(), count * len(labels))
    return sums.astype(np.float64, copy=False).reshape(count, -1)


def _loss(parameters: Floats, labels: Ints, squares: Floats, truth: Ints, count: int) -> tuple[float, Floats]:
    """The log loss of betP, and its gradient in α and the log γ's."""
    alpha, log_gammas, rows = parameters[0], parameters[1:], np.arange(len(truth))
    exponents = np.exp(log_gammas)[labels] * squares
    strengths = alpha * np.exp(-exponents)
    weights, _ = from_support(_support(strengths, labels, count))
    right = weights[truth, rows] + weights[-1] / count + 1e-300
    plausible = weights[labels, rows[:, None]] + weights[-1][:, None]
    slopes = plausible * (1 - (labels == truth[:, None]) / right[:, None]) * strengths / (1 - strengths)
    apart = log_gammas - log_gammas.mean()
    by_gamma = np.bincount(labels.ravel(), -(slopes * exponents).ravel(), count) + 2 * _PULL * apart
    loss = _PULL * (apart**2).sum() - np.log(right).sum()
    return loss / len(truth), np.r_[slopes.sum() / alpha, by_gamma] / len(truth)
