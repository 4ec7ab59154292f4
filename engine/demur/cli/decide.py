"""`demur decide`."""

from pathlib import Path
from typing import Annotated

import typer

from demur.cli.common import Encoding, Output, Sheet, starting_up, write_decisions


def decide(
    sentence: Annotated[str, typer.Argument(metavar="SENTENCE", help='Such as "reject by bel then argmax betP".')],
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Headers name elements; - is standard input.")],
    combine: Annotated[str, typer.Option(metavar="RULE", help="Fuses several files.")] = "dempster",
    over: Annotated[str | None, typer.Option(metavar="SPACE", help="Fuse over 2^Theta or D^Theta.")] = None,
    classes: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="The frame. [default: as the headers name]")
    ] = None,
    overlap: Annotated[
        str, typer.Option(metavar="MODEL", help='Which classes can occur together: "at most 2".')
    ] = "any",
    columns: Annotated[str, typer.Option(metavar="PATTERN", help='The columns of masses, such as "p_*".')] = "*",
    calibration: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Labelled rows for rate=, risk=, conformal; one for each source."),
    ] = None,
    label: Annotated[str | None, typer.Option(metavar="COLUMN", help="The true classes. [default: label]")] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    out: Output = None,
) -> None:
    """Apply a policy to files of masses or probabilities."""
    with starting_up():
        from demur.api.policy import Policy
        from demur.api.sources import calibrate, decide_on_files
        from demur.data.mass_files import Layout
        from demur.data.tables import Saved

        policy = Policy(sentence)
    names = tuple(name.strip() for name in classes.split(",")) if classes else ()
    layout = Layout(columns, names, overlap, label, Saved(sheet, encoding))
    if calibration:
        calibrate(policy, calibration, len(files), layout, combine, over)
    inputs = [Path(each) for each in (*files, *(calibration or ()))]
    write_decisions(decide_on_files(policy, files, layout, combine, over), out, inputs)
