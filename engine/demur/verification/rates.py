"""The errors of a system at one threshold."""

from typing import NamedTuple


class Rates(NamedTuple):
    """Counts are of the trials that have a score."""

    threshold: float
    false_accepts: int
    impostor_trials: int
    false_rejects: int
    genuine_trials: int

    @property
    def far(self) -> float:
        return self.false_accepts / self.impostor_trials

    @property
    def frr(self) -> float:
        return self.false_rejects / self.genuine_trials

    @property
    def hter(self) -> float:
        return (self.far + self.frr) / 2

    @property
    def gap(self) -> int:
        """FAR − FRR, scaled to a whole number so that ties are exact."""
        return self.false_accepts * self.genuine_trials - self.false_rejects * self.impostor_trials

    @property
    def looks_reversed(self) -> bool:
        """At the EER: worse than a coin by more than chance explains."""
        return bool(self.hter - 0.5 > min(min(self.genuine_trials, self.impostor_trials) ** -0.5, 0.25))
