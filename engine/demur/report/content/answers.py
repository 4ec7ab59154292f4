"""True class by answer."""

import numpy as np

from demur.arrays import Ints
from demur.report.selection import titled
from demur.report.table import Cell, Table
from demur.report.wording import counted
from demur.study.results import AnswerTable, Results
from demur_dsl.frame import write

CLASSES_IN_A_MATRIX = 32
_SET_COLUMNS = 8
_DIGEST_LINES = 30


def answers(results: Results, name: str, widest: int = CLASSES_IN_A_MATRIX) -> Table:
    """The whole table or, with more than `widest` classes, a line that sums up each class."""
    table = results.policies[name].table
    counts = np.array(table.counts, np.intp)
    classes = {write([[each]]): place for place, each in enumerate(results.classes)}
    named = np.array([classes.get(answer, -1) for answer in table.answers], np.intp)
    # Every class gets a column, answered or not, so that the right answers lie on the diagonal.
    singles = np.zeros((len(counts), len(classes)), np.intp)
    singles[:, named[named >= 0]] = counts[:, np.flatnonzero(named >= 0)]
    sets: dict[str, Ints] = {table.answers[place]: counts[:, place] for place in np.flatnonzero(named < 0)}
    outcomes = dict(zip((f"({each})" for each in table.outcomes), counts.T[len(named) :], strict=True))
    if len(classes) > widest:
        return _digest(titled(results, name), table, singles, sets, outcomes)
    return _matrix(titled(results, name), table, dict(zip(classes, singles.T, strict=True)), sets, outcomes)


def _matrix(
    name: str, table: AnswerTable, singles: dict[str, Ints], sets: dict[str, Ints], outcomes: dict[str, Ints]
) -> Table:
    notes = []
    if len(sets) > _SET_COLUMNS:
        rare = sorted(sets, key=lambda answer: -sets[answer].sum())[_SET_COLUMNS - 1 :]
        sets["(other sets)"] = np.sum([sets.pop(answer) for answer in rare], axis=0)
        notes.append(f"(other sets) folds together the {len(rare):,} rarest set answers. answers.csv has each.")
    tones = ["bad"] * len(singles) + ["hedged"] * len(sets) + ["refused"] * len(outcomes)
    counts = np.column_stack([*singles.values(), *sets.values(), *outcomes.values()])
    header, lines = [*singles, *sets, *outcomes], []
    for place, (truth, line) in enumerate(zip(_truths(table), counts.tolist(), strict=True)):
        if len(singles) <= place < len(table.truths) - table.has_unknown:
            lines.append([Cell(truth), *_shaded(line, _mixed_tones(truth, [*singles], [*sets], tones))])
            continue
        right = place if place < len(singles) else header.index("(rejected)") if "(rejected)" in outcomes else -1
        lines.append(
            [Cell(truth), *_shaded(line, [*tones[:right], "good", *tones[right + 1 :]] if right >= 0 else tones)]
        )
    return Table(name, ["truth", *header], lines, notes)


def _mixed_tones(truth: str, singles: list[str], sets: list[str], tones: list[str]) -> list[str]:
    """For a mixed tile its intersection is right, and one of its classes is no error."""
    held = [f"&{name}&" in f"&{truth}&" for name in singles]
    exact = ["good" if answer == truth else "hedged" for answer in sets]
    return [*("hedged" if each else "bad" for each in held), *exact, *tones[len(singles) + len(sets) :]]


def _digest(name: str, table: AnswerTable, singles: Ints, sets: dict[str, Ints], outcomes: dict[str, Ints]) -> Table:
    classes = singles.shape[1]
    wrong = singles * (1 - np.eye(*singles.shape, dtype=np.intp))
    columns = {"right": (singles - wrong).sum(axis=1), "another class": wrong.sum(axis=1)}
    columns |= {"a set": np.sum(list(sets.values()), axis=0)} if sets else {}
    tones = ["good", "bad", "hedged"][: len(columns)] + ["refused"] * len(outcomes)
    counts = np.column_stack([*columns.values(), *outcomes.values()])
    totals = counts.sum(axis=1)
    accuracy = np.divide(counts[:, 0], totals, out=np.ones(len(totals)), where=totals > 0)[:classes]
    shown = [*np.sort(np.argsort(accuracy, kind="stable")[:_DIGEST_LINES]).tolist(), *range(classes, len(counts))]
    truths, lines = _truths(table), []
    for place in shown:
        rival = int(wrong[place].argmax())
        confusion = Cell(truths[rival], f"({wrong[place, rival]})") if wrong[place, rival] else Cell("")
        lines.append([Cell(truths[place]), *_shaded(counts[place].tolist(), tones), confusion])
    notes = [f"The {_DIGEST_LINES} least accurate of {classes:,} classes are shown."] * (classes > _DIGEST_LINES)
    folded = f" and {counted(len(sets), 'distinct set')}" if sets else ""
    notes.append(f"The columns of {classes:,} classes{folded} are folded together. answers.csv has each.")
    header = ["truth", *columns, *outcomes, "most taken for"]
    return Table(name, header, lines, notes, frozenset({0, len(header) - 1}))


def _truths(table: AnswerTable) -> list[str]:
    return [*table.truths[:-1], "(unknown)"] if table.has_unknown else table.truths


def _shaded(counts: list[int], tones: list[str]) -> list[Cell]:
    total = sum(counts)
    return [
        Cell(str(count), tone=tone, heat=count / total) if count else Cell("0", tone="none")
        for count, tone in zip(counts, tones, strict=True)
    ]
