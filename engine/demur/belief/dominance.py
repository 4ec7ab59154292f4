"""The acts that nothing dominates (Troffaes, "Decision making under uncertainty using imprecise probabilities")."""

import numpy as np

from demur.arrays import TIE, Bools, Floats, blocks
from demur.belief.gauges import class_values
from demur.belief.losses import classes_in, expected_losses, focal_losses
from demur.belief.masses import Masses
from demur.belief.search import Search, best_element

_SOLVER_SLACK = 1e-9


def undominated(masses: Masses, criterion: str, losses: Floats | None = None) -> Bools:
    """Acts × rows. Without `losses` the acts are the classes, and every error costs 1."""
    if losses is None and masses.frame.exclusive:
        return _undominated_classes(masses, criterion)
    losses = 1 - np.eye(len(masses.classes)) if losses is None else losses
    result = np.empty((len(losses), len(masses)), bool)
    if criterion == "interval":
        best, worst = (focal_losses(masses, losses, attitude) for attitude in ("optimistic", "pessimistic"))
        for rows in blocks(len(masses), 2 * len(losses)):
            result[:, rows] = best @ masses.weights[:, rows] <= (worst @ masses.weights[:, rows]).min(axis=0) + TIE
        return result
    regrets = [focal_losses(masses, own - losses, "optimistic") for own in losses]
    for rows in blocks(len(masses), len(losses)):
        result[:, rows] = [(regret @ masses.weights[:, rows]).max(axis=0) <= TIE for regret in regrets]
    return _e_admissible(masses, losses, result) if criterion == "e_admissibility" else result


def _undominated_classes(masses: Masses, criterion: str) -> Bools:
    """With such losses maximality is interval dominance, and the linear program of E-admissibility has a closed form.

    Give a class all that it can get, its pl. The other mass can be spread so that no class gets more unless some
    set J has bel(J) > |J| · pl (Hall's theorem). So the bar is the highest bel(J) / |J|, not the highest bel.
    """
    frame = masses.frame
    widest = frame.size if criterion == "e_admissibility" else 1
    bar = best_element(masses, Search(frame, "bel", 1, widest, r=1.0)).score - TIE
    result = np.empty((frame.size, len(masses)), bool)
    for rows in blocks(len(masses), frame.size):
        np.greater_equal(class_values(masses.take(rows), "pl"), bar[rows], out=result[:, rows])
    return result


def _e_admissible(masses: Masses, losses: Floats, maximal: Bools) -> Bools:
    """Of the maximal acts, those that are best for some probability that the masses allow.

    The unknowns are the shares of each focal element's mass that go to its classes. Many rows are solved as one
    linear program, each with a slack that is 0 if its act is admissible.
    """
    from scipy import sparse
    from scipy.optimize import linprog

    focal, classes = np.nonzero(classes_in(masses.frame, masses.elements))
    spends = sparse.csr_array((np.ones(len(focal)), (focal, np.arange(len(focal)))), (focal[-1] + 1, len(focal) + 1))
    # With two maximal acts or fewer each is best somewhere, and so is the act that is best for betP.
    pignistic = expected_losses(masses, losses)
    contested = maximal & (maximal.sum(axis=0) > 2) & (pignistic > pignistic.min(axis=0) + TIE)
    result, scaled = maximal.copy(), losses / max(np.ptp(losses), TIE)
    for act, own in enumerate(scaled):
        regrets = sparse.csr_array(np.c_[(own - scaled)[:, classes], -np.ones(len(losses))])
        open_rows = np.flatnonzero(contested[act])
        for block in blocks(len(open_rows), 8 * len(focal), least=1):
            rows = open_rows[block]
            copies = sparse.eye_array(len(rows))
            solution = linprog(
                np.tile(np.r_[np.zeros(len(focal)), 1], len(rows)),
                A_ub=sparse.kron(copies, regrets),
                b_ub=np.zeros(len(rows) * len(losses)),
                A_eq=sparse.kron(copies, spends),
                b_eq=masses.weights[:, rows].T.ravel(),
                options={"primal_feasibility_tolerance": 1e-10},
            )
            result[act, rows] = solution.x.reshape(len(rows), -1)[:, -1] <= _SOLVER_SLACK
    return result
