"""`demur init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from demur.files import atomic
from demur_dsl.errors import InputError


def init(folder: Annotated[Path, typer.Argument(metavar="[DIR]", show_default=False)] = Path()) -> None:
    """Write study.policy, which runs at once on built-in data."""
    if (path := folder / "study.policy").exists():
        raise InputError(f"{path}: this file exists, and is left as it is; name another folder")
    with atomic(path) as temporary:
        temporary.write_bytes(Path(__file__).with_name("study.policy").read_bytes())
    print(f"Wrote {path}. Next: demur run {shlex.quote(str(path))}")
