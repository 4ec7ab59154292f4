"""`demur init`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from demur.files import atomic
from demur_dsl.errors import InputError


def init(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", show_default=False)] = Path(),
    table: Annotated[Path | None, typer.Option("--from", metavar="TABLE", help="Suit it to your own rows.")] = None,
    label: Annotated[str | None, typer.Option(metavar="COLUMN", help="The true classes. [default: guessed]")] = None,
) -> None:
    """Write study.policy, which runs at once on built-in data or on your table."""
    if (path := folder / "study.policy").exists():
        raise InputError(f"{path}: this file exists, and is left as it is; name another folder")
    if label and not table:
        raise InputError("`--label` names a column of your table; give the table with `--from`")
    text = _study_of(table, label, folder) if table else Path(__file__).with_name("study.policy").read_text("utf-8")
    with atomic(path) as temporary:
        temporary.write_text(text, encoding="utf-8")
    print(f"Wrote {path}. Next: demur run {shlex.quote(str(path))}")


def _study_of(table: Path, label: str | None, folder: Path) -> str:
    from demur.data.tables import read_table
    from demur.notes import tell
    from demur.starter.study import write_study
    from demur.starter.survey import survey

    if (table.exists() and not table.is_file()) or str(table) == "-":
        raise InputError(f"{table}: a study reads its table again on each run, so this must be a file")
    found = survey(read_table(table), label)
    if not label and found.label.casefold() not in {"label", "class"}:
        tell(f"column `{found.label}` is taken for the labels; name another with `--label`")
    # Links are followed, as `..` leaves the folder that a link leads to.
    whole, start = table.parent.resolve() / table.name, folder.resolve()
    is_near = whole.is_relative_to(start) or (not table.is_absolute() and whole.drive == start.drive)
    return write_study(found, Path(os.path.relpath(whole, start) if is_near else whole).as_posix())
