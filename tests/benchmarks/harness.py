"""Times Demur beside a peer, in CPU seconds on one thread, and checks that their answers are equal."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

BENCHMARKS = {}
_PATIENCE = 1.5
"""Seconds after which a side is not run again."""


@dataclass
class Race:
    """Inputs are built before this is, so no timer sees that work. A slow peer may be given only the first rows."""

    work: str
    peer: str
    target: float
    ours: Callable[[], object]
    theirs: Callable[[], object]
    rows: int
    peer_rows: int
    check: Callable[[object, object], None]
    """Takes our result and the peer's, and raises if they differ."""
    peer_seconds: float | None = None
    """The peer's time, if it ran in an environment of its own."""


@dataclass
class Reading:
    """A figure that has a ceiling in place of a peer."""

    work: str
    value: float
    most: float
    unit: str

    def __str__(self):
        verdict = "" if self.value <= self.most else " **missed**"
        return f"| {self.work} | {figure(self.value)}{self.unit} | {self.most:g}{self.unit}{verdict} |"


def benchmark(races):
    """Registers a generator of races or readings under its name."""
    BENCHMARKS[races.__name__] = races
    return races


def least_seconds(work):
    """The best of several runs, and the result. The first warms caches and compiles, and counts only if it is slow."""
    times = []
    while len(times) < 7 and (sum(times) < _PATIENCE or (len(times) < 2 and times[0] < 10)):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def run(race):
    """One line of a Markdown table."""
    with threadpool_limits(1):
        (ours, answer), (theirs, expected) = least_seconds(race.ours), least_seconds(race.theirs)
    race.check(answer, expected)
    speed, peer_speed = race.rows / ours, race.peer_rows / (race.peer_seconds or theirs)
    ratio = speed / peer_speed
    verdict = "" if ratio >= race.target else " **missed**"
    cells = [
        race.work,
        figure(speed),
        race.peer,
        figure(peer_speed),
        f"{figure(ratio)}×",
        f"{race.target:,g}×{verdict}",
    ]
    return f"| {' | '.join(cells)} |"


def figure(value):
    """To three significant digits."""
    rounded = float(f"{value:.3g}")
    return f"{rounded / 1e6:g} M" if rounded >= 1e6 else f"{rounded:,g}"


def same(ours, theirs, tolerance=1e-9):
    """On the rows that the peer was given."""
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    if theirs.dtype.kind == "f":
        np.testing.assert_allclose(ours[: len(theirs)], theirs, rtol=0, atol=tolerance)
    else:
        np.testing.assert_array_equal(ours[: len(theirs)], theirs)
