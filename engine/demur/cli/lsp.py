"""`demur lsp`."""

from typing import Annotated

import typer


def lsp(
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True, help="Some editors always pass it.")] = True,
) -> None:
    """Serve an editor by the Language Server Protocol, on standard input and output."""
    from demur.lsp.server import server

    server.start_io()
