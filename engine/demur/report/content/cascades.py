"""The levels of a cascade, and the map of accuracy over its two thresholds."""

from collections.abc import Sequence

import numpy as np

from demur.report import wording
from demur.report.selection import evenly, families, titled
from demur.report.table import Cell, Table
from demur.study.results import REGIONS, Cascade, Level, Results

_CLASSES_NAMED = 8
_TONES = ("good", "hedged", "refused")


def cascades(results: Results, names: Sequence[str]) -> dict[str, Cascade]:
    return {name: cascade for name in names if (cascade := results.policies[name].cascade)}


def level_name(level: Level) -> str:
    return f"{level.step}: {level.evidence}"


def levels(results: Results, name: str, cascade: Cascade) -> Table:
    """A class is listed in the region that took the most of its rows."""
    truths, lines = [*results.classes, *["unknown"] * bool(results.unknown)], []
    for level in cascade.levels:
        counts = np.array(level.counts)
        for place, region in enumerate(REGIONS):
            if not (rows := int(counts[:, place].sum())):
                continue
            mostly = [truths[each] for each in np.flatnonzero((counts.argmax(axis=1) == place) & counts.any(axis=1))]
            more = [f"{len(mostly) - _CLASSES_NAMED} more"] if len(mostly) > _CLASSES_NAMED else []
            share = Cell(wording.percent(rows / counts.sum()), f"({rows}/{counts.sum()})", tone=_TONES[place])
            right = Cell(wording.percent(level.right / rows) if region == "positive" else "")
            lines.append(
                [Cell(level_name(level)), Cell(region), share, right, Cell(", ".join(mostly[:_CLASSES_NAMED] + more))]
            )
    header = ["step", "region", "rows", "right", "classes mostly here"]
    return Table(f"{titled(results, name)}: regions by level", header, lines, text_columns=frozenset({0, 1, 4}))


def threshold_maps(results: Results, widest: int) -> list[Table]:
    """For each sweep of one α and one β: accuracy, with the cost or else the share left without an answer."""
    maps = []
    for family, members in families(results).items():
        options = sorted(results.policies[members[0]].swept)
        if options != ["alpha", "beta"]:
            continue
        grid = {
            tuple(results.policies[name].swept[each] for each in options): results.policies[name] for name in members
        }
        alphas, betas = (evenly(list(dict.fromkeys(pair[side] for pair in grid)), widest) for side in (0, 1))
        price = "cost" if any(each.metrics["cost"].value for each in grid.values()) else "decided"
        values = [each.metrics["accuracy"].value or 0 for each in grid.values()]
        low, span = min(values), (max(values) - min(values)) or 1
        cells = {
            pair: Cell(
                wording.figure("accuracy", each.metrics["accuracy"].value),
                interval=wording.figure(price, each.metrics[price].value),
                tone="good",
                heat=max(((each.metrics["accuracy"].value or 0) - low) / span, 0.03) ** 2,
            )
            for pair, each in grid.items()
        }
        lines = [[Cell(f"α={alpha}"), *(cells.get((alpha, beta), Cell("")) for beta in betas)] for alpha in alphas]
        note = f"The second figure is `{price}`. Measured on test rows: to choose α and β fairly, write `auto`."
        title = f"{titled(results, members[0], family)}: accuracy over (α, β)"
        maps.append(Table(title, ["", *(f"β={beta}" for beta in betas)], lines, [note.replace("`", "")]))
    return maps
