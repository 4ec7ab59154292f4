"""`demur test`."""

from pathlib import Path
from typing import Annotated

import typer

from demur.cli.common import DataDir, Settings, params
from demur.cli.explain import show


def run_tests(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", show_default=False)],
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="List the tests that pass too.")] = False,
    data_dir: DataDir = None,
    settings: Settings = None,
) -> None:
    """Run the `expect` statements of policy files. Exits with 1 if one fails."""
    from demur.api.programs import open_program
    from demur.explain.expectations import run_expectations
    from demur.explain.subject import Subject

    failures = 0
    for file in files:
        program, folder = open_program(file, data_dir, params(settings))
        results = list(run_expectations(Subject(program.plan, folder)))
        for result in (each for each in results if verbose or not each.passed):
            print(result.headline)
            show(result.trace)
        failures += (failed := sum(not result.passed for result in results))
        if results:
            print(f"{file}: {len(results) - failed} passed" + (f", {failed} failed" if failed else ""))
        else:
            print(f"{file}: no `expect` statement to run; write one as `expect NAME given {{A: 0.8, Θ: 0.2}} is A`")
    if failures:
        raise typer.Exit(1)
