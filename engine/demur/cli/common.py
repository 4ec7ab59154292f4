"""What the commands share: options, warnings, progress and the output of decisions."""

from __future__ import annotations

import gc
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from demur_dsl.errors import DemurError, InputError

if TYPE_CHECKING:
    import polars as pl

DataDir = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Where the file's paths start. [default: its folder]")
]
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Override a param.")]
Output = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write the decisions here: .csv, .tsv, .parquet or .xlsx.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook, or the matrix of a file.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="Such as windows-1252. [default: UTF-8]")]


def params(settings: list[str] | None) -> dict[str, str]:
    for setting in (each for each in settings or () if "=" not in each):
        raise InputError(f"`--set {setting}` gives no value; write `--set {setting}=0.5`")
    return {name.strip(): value for name, _, value in (each.partition("=") for each in settings or ())}


def show_error(error: DemurError) -> None:
    print(error if hasattr(error, "diagnostics") else f"error: {error}", file=sys.stderr)


def show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    text = str(message)
    print(text if re.search(r"warning\[W\d+\]", text) else f"warning: {text}", file=sys.stderr)


@contextmanager
def starting_up() -> Iterator[None]:
    """Imports make no garbage, and the search for it among their objects takes a fifth of a short command's time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int | None], None]]:
    """Is told how much is done, and of how much. Shows only on a terminal, and leaves no trace."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn

    from demur.data.images.progress import watching

    columns = (SpinnerColumn(), *Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task, images = bar.add_task(title, total=None), bar.add_task("", visible=False)

        def show_images(work: str, done: int, total: int) -> None:
            bar.update(images, description=work, completed=done, total=total, visible=done < total)

        with watching(show_images):
            yield lambda done, total: bar.update(task, completed=done, total=total)


def write_decisions(batches: Iterable[pl.DataFrame], out: Path | None, inputs: Iterable[Path | str] = ()) -> None:
    """Streams to standard output, or to a file that appears only when it is whole."""
    from demur.files import atomic, writing
    from demur.report.decisions import write_batches

    if out and out.exists() and any(Path(path).exists() and out.samefile(path) for path in inputs):
        raise InputError(f"{out}: this is an input, and the decisions would replace it; name another file")
    with ExitStack() as stack:
        file = stack.enter_context(stack.enter_context(atomic(out)).open("wb")) if out else sys.stdout.buffer
        stack.enter_context(writing(out or "standard output"))
        write_batches(batches, file, out.suffix if out else ".csv")
        file.flush()
