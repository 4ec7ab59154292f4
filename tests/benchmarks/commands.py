"""How long the quick commands take from start to end, in wall seconds."""

import subprocess
import sys
import timeit
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.harness import Reading, benchmark

DEMUR = Path(sys.executable).with_name("demur")


def seconds(*arguments):
    def run():
        subprocess.run([DEMUR, *arguments], check=True, capture_output=True)

    return min(timeit.repeat(run, number=1, repeat=7))


@benchmark
def commands():
    yield Reading("`demur --help`", seconds("--help"), 0.25, " s")
    yield Reading("`demur check`", seconds("check", Path(__file__).parents[2] / "specs/demo.policy"), 0.45, " s")
    step = "reject by betP below {} then argmax pl over 2^Θ with r=0.5"
    with TemporaryDirectory() as folder:
        lines = (f"policy p{number} = {step.format(number / 1000)}\n" for number in range(1000))
        (path := Path(folder, "long.policy")).write_text("".join(lines), encoding="utf-8")
        yield Reading("`demur check` on 1,000 lines", seconds("check", path), 1, " s")
