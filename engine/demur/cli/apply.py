"""`demur apply`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from demur.cli.common import Encoding, Output, Sheet, progress_bar, write_decisions


def apply(
    model: Annotated[Path, typer.Argument(metavar="MODEL.demur", help="As `demur fit` wrote it.")],
    data: Annotated[list[str], typer.Argument(metavar="DATA...", help="Columns bind by name; - is standard input.")],
    sheet: Sheet = None,
    encoding: Encoding = None,
    out: Output = None,
) -> None:
    """Decide on new rows with a fitted policy."""
    from demur.data.tables import Saved
    from demur.shipping.storage import read_model
    from demur.shipping.streaming import decide_in_batches

    fitted, _ = read_model(model)
    # A bar would be drawn over decisions that go to the same terminal.
    with progress_bar("rows") if out or not sys.stdout.isatty() else nullcontext(lambda *_: None) as progress:
        batches = decide_in_batches(fitted, data, lambda done: progress(done, None), Saved(sheet, encoding))
        write_decisions(batches, out, [model, *data])
