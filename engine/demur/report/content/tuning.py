"""What training chose, and whether it met its goals."""

from collections.abc import Sequence
from statistics import median_low

from demur.report import wording
from demur.report.table import Cell, Table
from demur.study.results import Goal, Results

_TITLE, _TEXT = "Tuned thresholds", frozenset({0, 1, 3})


def thresholds(results: Results, names: Sequence[str]) -> Table:
    lines = []
    for name in names:
        for label, chosen in results.policies[name].learned.items():
            finite = _ascending(chosen)
            spread = [wording.extent([f"{value:.4g}" for value in finite])] if finite else []
            spread += [f"infinite on {wording.counted(len(chosen) - len(finite), 'split')}"] * (
                len(finite) < len(chosen)
            )
            middle = f"{median_low(finite):.4g}" if finite else wording.UNDEFINED
            lines.append([Cell(name), Cell(label), Cell(middle), Cell(", ".join(spread))])
    if results.folds == 1:
        return Table(_TITLE, ["policy", "setting", "value"], [[*line[:2], line[3]] for line in lines], (), _TEXT)
    return Table(_TITLE, ["policy", "setting", "median", f"over {results.folds} splits"], lines, (), _TEXT)


def goals(results: Results, names: Sequence[str]) -> list[tuple[bool, str]]:
    """Whether each goal was met on every split, and a sentence that says so."""
    found = [
        (goal.met == results.folds, _sentence(name, goal, results.folds))
        for name in names
        if (goal := results.policies[name].goal)
    ]
    hidden = (results.policies[name].goal for name in results.policies.keys() - names)
    if missed := sum(goal.met < results.folds for goal in hidden if goal):
        others = wording.counted(missed, "more policy", "more policies")
        found.append((False, f"Goal not met by {others}, not shown here. results.json has each."))
    return found


def _sentence(name: str, goal: Goal, folds: int) -> str:
    reached = [
        f"{metric} {wording.extent([wording.figure(metric, value) for value in _ascending(values)])}"
        for metric, values in goal.reached.items()
    ]
    ending = f"On held-out training rows it reached {wording.joined(reached)}."
    if goal.met == folds:
        return f"`{name}` met its goal ({goal.text}) on every split. {ending}"
    missed = f"{folds - goal.met} of {wording.counted(folds, 'split')}"
    return f"Goal not met: `{name}` missed its goal ({goal.text}) on {missed} and took the nearest values. {ending}"


def _ascending(values: Sequence[float | None]) -> list[float]:
    return sorted(value for value in values if value is not None)
