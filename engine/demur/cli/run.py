"""`demur run`."""

from pathlib import Path
from typing import Annotated

import typer

from demur.cli.common import DataDir, Scheduler, Settings, params, progress_bar, starting_up


def run(
    file: Annotated[Path, typer.Argument(metavar="FILE", show_default=False)],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where results go. [default: results/NAME beside FILE]")
    ] = None,
    data_dir: DataDir = None,
    settings: Settings = None,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, help="Folds to run at once. [default: all cores]")
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Compare a file's policies. Writes results.json, decisions.csv and report.html."""
    from demur.api.programs import open_program
    from demur.files import require_folder

    open_program(file, data_dir, params(settings))  # A fault in the text shows before the engine loads.
    require_folder(folder := out or file.parent / "results" / file.stem)

    with starting_up():
        from demur.api.study import run as run_study
        from demur.report.terminal import show

    with progress_bar("folds") as progress:
        comparison = run_study(
            file, data_dir=data_dir, params=params(settings), jobs=jobs, scheduler=scheduler, progress=progress
        )
    comparison.save(folder)
    show(comparison.results)
    print(f"\nReport: {folder / 'report.html'}")
