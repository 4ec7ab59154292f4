"""`demur apply`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from demur.cli.common import Encoding, Output, Scheduler, Sheet, progress_bar, starting_up, write_decisions


def apply(
    model: Annotated[Path, typer.Argument(metavar="MODEL.demur", help="As `demur fit` wrote it.")],
    data: Annotated[
        list[str], typer.Argument(metavar="DATA...", help="Tables (- is standard input), or images and their folders.")
    ],
    sheet: Sheet = None,
    encoding: Encoding = None,
    out: Output = None,
    maps: Annotated[
        Path | None, typer.Option("--map", metavar="DIR", help="Draw each image's decision map or boxes here.")
    ] = None,
    step: Annotated[
        int | None, typer.Option(metavar="PIXELS", help="From one tile or window to the next. [default: the model's]")
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Decide on new rows or images with a fitted policy."""
    with starting_up():
        from demur.cluster import connect
        from demur.shipping.applying import way_of
        from demur.shipping.storage import read_model
        from demur.shipping.ways import Options

        way = way_of(read_model(model)[0], Options(step, maps and maps.absolute(), sheet, encoding))
    # A bar would be drawn over decisions that go to the same terminal.
    bar = progress_bar("rows") if out or not sys.stdout.isatty() else nullcontext(lambda *_: None)
    with connect(scheduler) as cluster, bar as progress:
        write_decisions(way.stream(data, lambda done: progress(done, None), cluster), out, [model, *data])
