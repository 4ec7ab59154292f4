"""`demur explain`."""

import shutil
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from demur.cli.common import DataDir, Settings, params
from demur_dsl.errors import InputError


def explain(
    sources: Annotated[list[str], typer.Argument(metavar="FILE_OR_SENTENCE...", show_default=False)],
    policy: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this policy; may be repeated.")] = None,
    classes: Annotated[str | None, typer.Option(metavar="A,B,C", help="[default: the file's, or its data's]")] = None,
    overlap: Annotated[
        str | None, typer.Option(metavar="MODEL", help='Which classes can occur together: "at most 2".')
    ] = None,
    given: Annotated[str | None, typer.Option(metavar="MASSES", help='Trace these: "{A: 0.6, Theta: 0.4}".')] = None,
    row: Annotated[int | None, typer.Option(metavar="N", min=0, help="Trace this row of the data, from 0.")] = None,
    masses: Annotated[str | None, typer.Option(metavar="FILE", help="Take the row from this file of masses.")] = None,
    picture: Annotated[Path | None, typer.Option(metavar="FILE.svg", help="Draw the regions of three classes.")] = None,
    theta: Annotated[float, typer.Option(metavar="MASS", help="The mass on Theta in the picture.")] = 0.1,
    data_dir: DataDir = None,
    settings: Settings = None,
) -> None:
    """Say what a policy does, trace a row through it, or draw its decisions."""
    if sum(each is not None for each in (given, row, picture)) > 1:
        raise InputError("`--given`, `--row` and `--picture` are three questions; ask one at a time")
    if masses and row is None:
        raise InputError("say which row of the masses to trace, as in `--row 0`")
    from demur.belief.given import classes_named
    from demur.explain import questions
    from demur.explain.literal import parse_masses
    from demur.explain.opening import open_subject
    from demur_dsl.frame import write

    names, chosen = tuple(name.strip() for name in classes.split(",")) if classes else (), policy or []
    pairs = () if given is None else parse_masses(given)
    found = None
    if masses and row is not None:
        from demur.explain.rows import row_of_masses

        found = row_of_masses(masses, row, names, overlap)
    named = found.classes if found else classes_named(write(terms) for terms, _ in pairs)
    subjects = [open_subject(each, data_dir, params(settings), names, overlap, named, bool(found)) for each in sources]
    if picture:
        questions.draw(subjects, chosen, theta, picture)
        print(f"Wrote {picture}.")
        return
    for place, subject in enumerate(subjects):
        show([""] * bool(place))
        if pairs or found:
            show(questions.traces(subject, chosen, subject.adopt(found) if found else subject.literal(pairs)))
        elif row is not None:
            from demur.explain.rows import trace_row

            show(trace_row(subject, subject.policies(chosen), row))
        else:
            show(questions.in_words(subject, chosen))


def show(lines: Iterable[str]) -> None:
    from demur.report.wording import printable

    width = min(max(shutil.get_terminal_size((100, 0)).columns, 40), 100)
    for line in map(printable, lines):
        margin = line[: len(line) - len(line.lstrip())]
        hanging = margin + "  " * (not line.endswith((".", ":")))
        print(textwrap.fill(line, width, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False))
