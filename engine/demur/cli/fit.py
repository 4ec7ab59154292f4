"""`demur fit`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from demur.cli.common import DataDir, Settings, params, progress_bar, starting_up
from demur_dsl.errors import InputError


def fit(
    file: Annotated[Path, typer.Argument(metavar="FILE", show_default=False)],
    out: Annotated[Path, typer.Option(metavar="MODEL.demur", help="Where the model goes.", show_default=False)],
    policy: Annotated[
        str | None, typer.Option(metavar="NAME", help='Which policy, if there are several: "sets[r=0.3]".')
    ] = None,
    data_dir: DataDir = None,
    settings: Settings = None,
) -> None:
    """Train and tune one policy, and save it as a model."""
    from zipfile import is_zipfile

    from demur.api.programs import open_program
    from demur.files import require_folder

    open_program(file, data_dir, params(settings))  # A fault in the text shows before the engine loads.
    require_folder(out.parent)
    if out.is_dir():
        raise InputError(f"{out}: this is a folder; name a file to write, such as `{out / 'model.demur'}`")
    if out.suffix != ".demur" and out.is_file() and out.stat().st_size and not is_zipfile(out):
        raise InputError(f"{out}: this file is no model, and is left as it is; name one that ends in `.demur`")

    with starting_up():
        from demur.api.model import fit as fit_model

    with progress_bar("fitting"):
        model = fit_model(file, policy, data_dir=data_dir, params=params(settings))
        model.save(out)
    print(f"{model}\n\nWrote {out}. Next: demur apply {shlex.quote(str(out))} DATA")
