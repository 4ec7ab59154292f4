"""What `results.json` holds of a verification study beside its policies."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TrialCounts:
    """Summed over all splits."""

    genuine: int
    impostor: int


@dataclass(frozen=True)
class Det:
    """FAR and FRR as the threshold rises."""

    far: list[float]
    frr: list[float]


@dataclass(frozen=True)
class Histogram:
    edges: list[float]
    genuine: list[float]
    """The share of the test trials of that kind in each bin."""
    impostor: list[float]


@dataclass(frozen=True)
class SystemCurves:
    """Of one kind of evidence, at every threshold. With several splits each curve is their mean."""

    det: dict[str, Det]
    """On `dev`, where there is one, and on `test`."""
    epc: list[float]
    """The test HTER at the threshold of least w · FAR + (1 − w) · FRR on dev, for w = 0.05, 0.1, ... 0.95."""
    unit: str
    """What the histogram's edges are."""
    histogram: Histogram


@dataclass(frozen=True)
class Verification:
    enrolled: int | None
    """The samples that clients enrolled with, summed over all splits."""
    trials: dict[str, TrialCounts]
    systems: dict[str, SystemCurves]
