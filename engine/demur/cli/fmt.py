"""`demur fmt`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from demur.cli.common import show_error
from demur_dsl.errors import DemurError, InputError

if TYPE_CHECKING:
    from demur_dsl.formatter.spelling import Symbols


def fmt(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="- is standard input.", show_default=False)],
    check: Annotated[bool, typer.Option("--check", help="Write nothing; exit with 1 if a file would change.")] = False,
    to_ascii: Annotated[bool, typer.Option("--ascii", help="Spell symbols as Theta, alpha, | and <=.")] = False,
    to_unicode: Annotated[bool, typer.Option("--unicode", help="Spell symbols as Θ, α, ∪ and ≤.")] = False,
) -> None:
    """Tidy policy files in place. Comments and meaning stay."""
    if to_ascii and to_unicode:
        raise InputError("`--ascii` and `--unicode` ask for opposite things; keep one")
    symbols: Symbols | None = "ascii" if to_ascii else "unicode" if to_unicode else None
    status = 0
    for file in files:
        try:
            if _format(file, symbols, write=not check) and (check or file != "-"):
                print(f"{'would format' if check else 'formatted'} {file}", file=sys.stderr)
                status = max(status, int(check))
        except DemurError as error:
            show_error(error)
            status = 2
    raise typer.Exit(status)


def _format(file: str, symbols: Symbols | None, write: bool) -> bool:
    """Whether the text changes."""
    from demur.files import atomic
    from demur_dsl.formatter import format_source
    from demur_dsl.source import Source, read_bytes

    path = None if file == "-" else Path(file)
    before = read_bytes(path)
    after = format_source(Source.decode(before, file if path else "<stdin>"), symbols).encode()
    if write and not path:
        sys.stdout.buffer.write(after)
    elif write and after != before:
        with atomic(file) as temporary:
            temporary.write_bytes(after)
    return after != before
