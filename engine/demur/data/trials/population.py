"""The samples of a Lausanne study: whose each one is, when it was taken, and the roles of the people."""

from pathlib import Path

import numpy as np

from demur.arrays import Ints
from demur.data.labelled import Labelled, existing
from demur.data.tables import Table, read_table
from demur.data.trials.datasets import Population
from demur.notes import tell
from demur.verification.lausanne import ROLES, ranks_within
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import InputError, listing, suggest
from demur_dsl.operators.verification import Lausanne


def as_population(spec: Lausanne, source: Labelled, folder: Path) -> Population:
    table = source.table
    subjects, names = _complete(table, source.label, "subject")
    session = None if spec.shots else table.find(spec.session or "session")
    shot = table.require(spec.shot, "the shots") if spec.shot else table.find("shot")
    if session is None and not spec.shots:
        message = f"{table.name} has no column `{spec.session or 'session'}`"
        hint = "name it with `session=...`, or make a session of every two samples with `shots=2`"
        raise PolicyError(spec.say(Code.DATA, message, hint, at="session"))
    # Files go by their names, with `9.pgm` before `10.pgm`, and the rows of a table by their places.
    order = shot or (table.find("id") if source.images is not None else None)
    shots = _complete(table, order, "shot")[0] if order else np.arange(len(table))
    if session:
        sessions = _complete(table, session, "session")[0]
    else:
        sessions = ranks_within(subjects, shots)[0] // (spec.shots or 1)
    return Population(
        table,
        subjects,
        label=source.label,
        images=source.images,
        names=names,
        sessions=sessions,
        shots=shots,
        occasions=tuple(filter(None, (table.find(spec.session or "session"), shot))),
        cast=_roles(read_table(existing(spec, "roles", folder)), names) if spec.roles else None,
    )


def _complete(table: Table, column: str, what: str) -> tuple[Ints, tuple[str, ...]]:
    codes, names = table.labels(column)
    if (missing := np.flatnonzero(codes < 0)).size:
        raise InputError(f"{table.place(missing[0])}: column `{column}` is empty, so this row has no {what}")
    return codes.astype(np.intp), names


def _roles(table: Table, names: tuple[str, ...]) -> Ints:
    role = table.require("role", "the roles")
    if not (others := [column for column in table.columns if column != role]):
        raise InputError(f"{table.name}: there is no column for the subjects")
    subjects, listed = _complete(table, table.find("subject") or others[0], "subject")
    codes, spelled = _complete(table, role, "role")
    for code, name in enumerate(spelled):
        if name.lower() not in ROLES:
            raise InputError(
                f"{table.place(int((codes == code).argmax()))}: `{name}` is no role; {suggest(name, ROLES)}"
            )
    if (twice := np.flatnonzero(np.bincount(subjects) > 1)).size:
        row = np.flatnonzero(subjects == twice[0])[1]
        raise InputError(f"{table.place(row)}: `{listed[twice[0]]}` is listed twice; a person has one role")
    given = {listed[subject]: ROLES.index(spelled[code].lower()) for subject, code in zip(subjects, codes, strict=True)}
    if absent := sorted(given.keys() - set(names)):
        raise InputError(f"{table.name}: there is no sample of {listing(absent, 'or', 3)}; {suggest(absent[0], names)}")
    if unused := [ROLES[each] for each in range(len(ROLES)) if each not in given.values()]:
        raise InputError(f"{table.name}: nobody has the role {listing(unused)}")
    if idle := [name for name in names if name not in given]:
        tell(f"{table.name} gives no role to {listing(idle, 'or', 5)}, whose samples are left out")
    return np.array([given.get(name, -1) for name in names])
