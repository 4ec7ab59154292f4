"""The commands on long files, each as a process of its own, and one row through a loaded model."""

import os
import subprocess
import sys
import time
import timeit
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import polars as pl

import demur
from tests.benchmarks.harness import Reading, benchmark

ROWS, CHUNK = 10_000_000, 250_000
FOCAL = ["A", "B", "C", "Θ"]
THRESHOLD = "reject by betP below 0.5 then argmax betP"
BELIEF = "reject by bel then argmax pl over 2^Θ with r=0.5"
HYPER = "reject by bel then argmax betP over D^Θ with specificity 2..6, r=0.7"
# The output is loaded from Arrow, and the time of that is taken off.
FLOOR = """
import time, polars as pl
pl.read_csv("in.csv")
start = time.process_time()
decisions = pl.read_ipc("out.arrow")
print(time.process_time() - start)
decisions.write_csv("copy.csv")
"""
# A child inherits the peak memory of its parent, so a small process stands between them.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
"""


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def used(folder, *arguments):
    """By one run of Python, with its bytecode cached as it is after an install."""
    for name in ("out.csv", "copy.csv"):
        (folder / name).unlink(missing_ok=True)
    variables = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    command = [sys.executable, "-c", METER, sys.executable, *arguments]
    printed = subprocess.run(command, cwd=folder, env=variables, check=True, stdout=subprocess.PIPE).stdout
    *spared, seconds, megabytes = map(float, printed.split())
    return Usage(seconds - sum(spared), megabytes)


def masses(random):
    return pl.DataFrame(random.dirichlet(np.ones(4), CHUNK).round(6), schema=FOCAL)


def probabilities(random):
    frame = pl.DataFrame(random.dirichlet(np.ones(3), CHUNK), schema=FOCAL[:3])
    return frame.insert_column(0, pl.Series("id", random.integers(10**7, 10**8, CHUNK)))


def features(random):
    truth = random.integers(0, 5, CHUNK)
    values = random.normal(size=(CHUNK, 16)) + 2 * np.eye(5, 16)[truth]
    return pl.DataFrame(values.round(4)).with_columns(label=truth)


def write(path, draw, rows):
    random = np.random.default_rng(0)
    with path.open("wb") as file:
        for start in range(0, rows, CHUNK):
            draw(random).write_csv(file, include_header=not start)


def readings(work, folder, draw, arguments, beside_polars=True):
    write(folder / "in.csv", draw, ROWS // 10)
    short = min(used(folder, *arguments) for _ in range(3))
    write(folder / "in.csv", draw, ROWS)
    runs, floors = [], []
    for _ in range(3 if beside_polars else 1):
        runs.append(used(folder, *arguments))
        if not floors:
            pl.scan_csv(folder / "out.csv").sink_ipc(folder / "out.arrow", compression="lz4")
            assert pl.scan_ipc(folder / "out.arrow").select(pl.len()).collect().item() == ROWS
        if beside_polars:
            floors.append(used(folder, "-c", FLOOR).seconds)
    seconds = min(runs).seconds
    yield Reading(f"{work}: peak memory on 10 M rows", max(run.megabytes for run in runs), 500, " MB")
    yield Reading(
        f"The same: {seconds:.2f} s, over {short.seconds:.2f} s on 1 M rows", seconds / short.seconds, 10, "×"
    )
    if floors:
        yield Reading(f"The same: over polars' {min(floors):.2f} s to read and write", seconds / min(floors), 2, "×")


@benchmark
def streaming():
    """It needs 3 GB of temporary files, and a few minutes."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        for draw, sentence in ((masses, "argmax betP"), (masses, BELIEF), (probabilities, THRESHOLD)):
            arguments = ("-m", "demur", "decide", sentence, "in.csv", "--out", "out.csv")
            yield from readings(f"`decide` on {draw.__name__}, `{sentence}`", folder, draw, arguments)
        training = features(np.random.default_rng(1))[:1000]
        demur.fit(f"evidence logistic\npolicy p = {THRESHOLD}", data=training).save(folder / "model.demur")
        arguments = ("-m", "demur", "apply", "model.demur", "in.csv", "--out", "out.csv")
        yield from readings("`apply`, `logistic` on 16 features", folder, features, arguments, beside_polars=False)


@benchmark
def one_row():
    table = masses(np.random.default_rng(0))[:200]
    training = table.with_columns(label=np.array(FOCAL)[table[:, :3].to_numpy().argmax(axis=1)])
    rows = [demur.Masses(row, FOCAL) for row in table.to_numpy()]
    for sentence in ("argmax betP", THRESHOLD, BELIEF, HYPER, "conformal with coverage=90%"):
        with TemporaryDirectory() as folder:
            demur.fit(f'evidence masses "*"\npolicy p = {sentence}', data=training).save(
                path := Path(folder, "p.demur")
            )
            model = demur.load(path)

        def singly(model=model):
            return [model.apply(row).decision[0] for row in rows]

        assert singly() == list(model.apply(table).decision)
        seconds = min(timeit.repeat(singly, "gc.enable()", time.process_time, repeat=15, number=1))
        yield Reading(f"One row of masses, `{sentence}`", seconds / len(rows) * 1e6, 200, " µs")
