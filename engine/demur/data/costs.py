"""A table of losses: a row for each act and a column for each true class, both bound by name."""

import numpy as np
import polars as pl

from demur.data.tables import Table, read_table
from demur.setting import Setting, State
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.elements import parse_element
from demur_dsl.errors import InputError
from demur_dsl.frame import Frame
from demur_dsl.operators.base import Operator

_REFUSALS = ("reject", "defer")


def read_costs(spec: Operator, path: str, setting: Setting) -> State:
    """The acts that answer, in the order that breaks ties, and their losses; then those of reject and defer, if any."""
    if not (file := setting.folder / path).is_file():
        raise PolicyError(spec.say(Code.DATA, f"there is no file `{file}`", at="costs"))
    table = read_table(file)
    columns = [table.require(name, "the losses when that class is true") for name in setting.classes]
    texts = _acts(table, columns)
    losses, faults = table.numbers(columns)
    if faults:
        row = int(np.flatnonzero(faults.codes)[0])
        raise InputError(f"{table.place(row)}: {faults.reasons[faults.codes[row] - 1]}; each loss is a finite number")
    frame = setting.frame("D^Θ" if texts.str.contains("[&∩]").any() else None)
    rows: dict[int | str, int] = {}
    for row, text in enumerate(texts):
        try:
            act = _act(text, frame)
        except InputError as error:
            raise InputError(f"{table.place(row)}: {error}") from None
        if rows.setdefault(act, row) != row:
            raise InputError(f"{table.place(row)}: the act `{text}` is listed twice")
    answers = sorted((act for act in rows if isinstance(act, int)), key=frame.precedence)
    if not answers:
        raise InputError(f"{table.name}: no act answers; add a row for each class")
    order = [rows[act] for act in (*answers, *_REFUSALS) if act in rows]
    acts = [frame.text(act) for act in answers]
    return {"acts": acts, "losses": losses[order].tolist(), **{name: name in rows for name in _REFUSALS}}


def _acts(table: Table, classes: list[str]) -> pl.Series:
    """The column called `act`, or else the first of text. Numbered classes are no text, and nor is an index."""
    others = [column for column in table.columns if column not in classes]
    if not others:
        raise InputError(f"{table.name}: a first column must name the acts: classes, sets, `reject` or `defer`")
    numeric = [column for column in others if not table.text(column).cast(float, strict=False).has_nulls()]
    indices = set(numeric) & set(table.index_columns())
    texts = table.text(min(others, key=lambda each: (each != table.find("act"), each in numeric, each in indices)))
    if len(blank := texts.is_null().arg_true()):
        raise InputError(f"{table.place(blank[0])}: column `{texts.name}` is empty, so this row names no act")
    return texts


def _act(text: str, frame: Frame) -> int | str:
    """Beside a class that is called `reject`, the outcome is written `<reject>`."""
    alike = [name for name in frame.classes if name.casefold() == text.casefold()]
    if not alike and text.casefold().strip("<>") in _REFUSALS:
        return text.casefold().strip("<>")
    if not (element := frame.element(parse_element(alike[0] if len(alike) == 1 else text, frame.classes))):
        raise InputError(f"the act `{text}` is empty")
    return element
