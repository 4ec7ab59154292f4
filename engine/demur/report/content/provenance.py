"""What a study was run on."""

from demur.report.table import Cell, Table
from demur.report.wording import UNDEFINED, counted
from demur.study.results import Results


def headline(results: Results) -> str:
    classes = counted(len(results.classes), "class", "classes")
    classes += f" and {len(results.unknown)} unknown" if results.unknown else ""
    rows = counted(sum(data.rows - data.left_out for data in results.data.values()), "row")
    sources = ", ".join(dict.fromkeys(data.name for data in results.data.values()))
    policies = counted(len(results.policies), "policy", "policies")
    return f"{policies} on {sources} ({rows}, {classes}), {results.protocol}"


def datasets(results: Results) -> Table:
    lines, mixed = [], any(data.mixed for data in results.data.values())
    for role, data in results.data.items():
        counts = (data.rows, data.known, data.unknown, *[data.mixed] * mixed, data.left_out, data.groups)
        lines.append([Cell(data.name), Cell(role), *(Cell(UNDEFINED if n is None else f"{n:,}") for n in counts)])
    header = ["data", "role", "rows", "known", "unknown", *["mixed"] * mixed, "left out", "groups"]
    return Table("Data", header, lines, text_columns=frozenset({0, 1}))
