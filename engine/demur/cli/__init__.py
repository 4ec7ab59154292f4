"""The command line. Each command imports what it needs when it runs, so that `--help` is instant."""

import gc
import sys
import warnings
from io import TextIOWrapper
from typing import Annotated

import typer

from demur.cli import apply, check, decide, explain, fit, fmt, init, lsp, run, schema, test
from demur.cli.common import show_error, show_warning
from demur_dsl.errors import DemurError

app = typer.Typer(
    help="Decision policies that answer, hedge, look closer or refuse.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (init.init, check.check, run.run, fit.fit, apply.apply, decide.decide, explain.explain, lsp.lsp):
    app.command()(command)
app.command("test")(test.run_tests)
app.command()(fmt.fmt)
app.command()(schema.schema)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"demur {version('demur')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None: ...


def main() -> None:
    """Exits with 2, and no traceback, on a fault in the policy or the input."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    warnings.showwarning = show_warning
    try:
        app()
    except DemurError as error:
        show_error(error)
        sys.exit(2)
    except MemoryError as error:
        print(f"error: this does not fit in memory ({error}); use fewer rows or classes", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # Spares the interpreter a last search through all that scikit-learn has loaded.
