"""`make benchmark` prints every race; `make benchmark ONLY="rules conformal"` prints some."""

import os
import sys
from importlib import import_module
from pathlib import Path

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"):
    os.environ[variable] = "1"


def main(names):
    from tests.benchmarks import harness

    for path in sorted(Path(__file__).parent.glob("[a-z]*.py")):
        import_module(f"tests.benchmarks.{path.stem}")
    if strangers := set(names) - set(harness.BENCHMARKS):
        sys.exit(f"no benchmark is called {', '.join(strangers)}; choose from {', '.join(harness.BENCHMARKS)}")
    print("| Work | Demur, rows/s | Peer | Peer, rows/s | Ratio | Target |\n|---|--:|---|--:|--:|--:|", flush=True)
    readings = []
    for name in names or harness.BENCHMARKS:
        for race in harness.BENCHMARKS[name]():
            if isinstance(race, harness.Reading):
                readings.append(race)
            else:
                print(harness.run(race), flush=True)
    if readings:
        print("\n| Work | Measured | At most |\n|---|--:|--:|", *readings, sep="\n")


main(sys.argv[1:])
