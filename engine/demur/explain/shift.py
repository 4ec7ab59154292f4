"""How far a row is from another decision: the policy itself is run on many shifted copies of its masses."""

from dataclasses import dataclass

import numpy as np

from demur.arrays import ALL, Floats, Ints, Rows
from demur.belief.gauges import class_values
from demur.belief.masses import Masses, spread
from demur.explain.words import outcome
from demur.faults import Faults
from demur.policy.flow import Procedure
from demur.policy.judge import Readings
from demur_dsl.operators.reject import Reject

_DONORS, _RECEIVERS, _STOPS, _ROUNDS = 8, 8, 64, 4


@dataclass(frozen=True)
class Shift:
    amount: float
    donor: int | None
    """None if the mass comes from all the other elements, in proportion."""
    receiver: int
    outcome: str


class _Copies:
    """Copies of one row, which differ in the masses of some evidence (or of all, if it has no name)."""

    def __init__(self, row: Readings, name: str | None, shifted: Masses) -> None:
        self._row, self._name, self._shifted = row, name, shifted

    def __len__(self) -> int:
        return len(self._shifted)

    def _same(self, rows: Rows) -> Ints:
        return np.zeros(len(self), np.intp)[rows]

    def masses(self, name: str, rows: Rows) -> Masses:
        if self._name in (None, name):
            return self._shifted.take(rows)
        return self._row.masses(name, ALL).take(self._same(rows))

    def novelty(self, spec: Reject, rows: Rows) -> tuple[Floats, Faults | None]:
        values, faults = self._row.novelty(spec, ALL)
        return values[self._same(rows)], faults.take(self._same(rows)) if faults else None


def least_shift(procedure: Procedure, row: Readings, name: str | None, was: str) -> Shift | None:
    """Along each way of moving mass to one element, the first change on a grid, which is then refined."""
    masses = row.masses(str(name), ALL)
    elements, start, ways, directions, reach = _ways(masses)

    def outcomes(amounts: Floats) -> np.typing.NDArray[np.str_]:
        weights = np.maximum(start[:, None, None] + directions[:, :, None] * amounts, 0).reshape(len(elements), -1)
        status = masses.status.take(np.zeros(amounts.size, np.intp))
        copies = _Copies(row, name, Masses.of(masses.frame, masses.overlap, elements, weights, status))
        decisions = procedure.run(copies).decisions
        fates, places = np.unique(decisions.fates, return_inverse=True)
        return np.array([outcome(decisions, fate) for fate in fates])[places].reshape(amounts.shape)

    low, high, every = np.zeros(len(ways)), reach, np.arange(len(ways))
    for _ in range(_ROUNDS):
        stops = np.linspace(low, high, _STOPS + 1, axis=1)
        found = outcomes(stops[:, 1:])
        first = (found != was).argmax(axis=1)
        changes = found[every, first] != was
        low, high = np.where(changes, stops[every, first], high), np.where(changes, stops[every, first + 1], high)
    if not changes.any():
        return None
    best = int(np.where(changes, high.round(6), np.inf).argmin())
    # A little further on, so that what is named is no tie on the border itself.
    beyond = str(outcomes(np.minimum(high + 1e-6, reach)[:, None])[best, 0])
    return Shift(round(float(low[best]), 6), *ways[best], beyond if beyond != was else str(found[best, first[best]]))


def _ways(masses: Masses) -> tuple[tuple[int, ...], Floats, list[tuple[int | None, int]], Floats, Floats]:
    """The elements and their masses; each way as donor and receiver, as elements × ways, and how far it goes."""
    frame, held = masses.frame, masses.weights[:, 0]
    donors = [masses.elements[place] for place in np.argsort(-held, kind="stable")[:_DONORS] if held[place] > 0]
    likely = np.argsort(-class_values(masses, "betP")[:, 0], kind="stable")[:_RECEIVERS]
    receivers = dict.fromkeys([*(frame.singles[place] for place in likely), frame.theta, *donors])
    elements = tuple(dict.fromkeys([*masses.elements, *receivers]))
    start = spread(masses.elements, masses.weights, elements)[:, 0]
    ways, directions, reach = [], [], []
    for donor in (*donors, None):
        for receiver in receivers:
            taken = start * np.array([each != receiver and donor in (None, each) for each in elements])
            if (total := taken.sum()) > 0:
                ways.append((donor, receiver))
                directions.append(np.array([each == receiver for each in elements]) - taken / total)
                reach.append(total)
    return elements, start, ways, np.array(directions).T, np.array(reach)
