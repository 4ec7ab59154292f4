"""The EER of ten million scores. bob.measure pins an old numpy, so it races only if `BOB_PYTHON` runs it."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import demur
from tests.benchmarks.harness import Race, benchmark, same

_BOB = """
import sys, time, numpy as np, bob.measure
genuine, impostor = map(np.load, sys.argv[1:])
times = []
for _ in range(7):
    start = time.process_time()
    eer = bob.measure.eer(impostor, genuine)
    times.append(time.process_time() - start)
print(min(times), eer)
"""


@benchmark
def verification():
    from sklearn.metrics import det_curve

    random = np.random.default_rng(0)
    genuine, impostor = random.normal(3, 1, 1_000_000), random.normal(0, 1, 9_000_000)
    scores = np.r_[genuine, impostor]
    labels = np.arange(len(scores)) < len(genuine)

    def by_det_curve():
        far, frr, _ = det_curve(labels, scores)
        return (far + frr)[abs(far - frr).argmin()] / 2

    def agree(ours, theirs):
        same([ours], [theirs], 1e-6)

    def race(peer, target, theirs):
        rows = len(scores)
        return Race("EER of 10 M scores", peer, target, lambda: demur.eer(genuine, impostor), theirs, rows, rows, agree)

    yield race("scikit-learn `det_curve`", 20, by_det_curve)
    if python := os.environ.get("BOB_PYTHON"):
        with TemporaryDirectory() as folder:
            paths = [Path(folder, f"{name}.npy") for name in ("genuine", "impostor")]
            np.save(paths[0], genuine)
            np.save(paths[1], impostor)
            seconds, eer = map(float, subprocess.check_output([python, "-c", _BOB, *paths]).split())
        timed = race("bob.measure", 2, lambda: eer)
        timed.peer_seconds = seconds
        yield timed
