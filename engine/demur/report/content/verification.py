"""Dev beside test, and the trials behind them."""

from collections.abc import Sequence

from demur.report import wording
from demur.report.content.comparison import estimate_cell
from demur.report.table import Cell, Table
from demur.study.results import Results
from demur_dsl.errors import listing
from demur_dsl.metrics import VERIFICATION

DIVERGES = "!"


def dev_and_test(results: Results, names: Sequence[str]) -> Table:
    lines = []
    for name in names:
        policy = results.policies[name]
        for side, rates in (("dev", policy.dev), ("test", policy.metrics)):
            if not rates:
                continue
            cells = [estimate_cell(metric, rates[metric]) for metric in VERIFICATION]
            for place in (VERIFICATION.index(metric) for metric in policy.diverges if side == "test"):
                cells[place] = cells[place]._replace(mark=DIVERGES, tone="bad")
            lines.append([Cell(f"{name}, {side}"), *cells])
    notes = ["Thresholds are fixed on dev. Intervals come from resampling people."]
    if any(results.policies[name].diverges for name in names):
        notes.append(f"{DIVERGES} differs from dev by more than chance explains.")
    return Table("Dev and test", ["policy", *VERIFICATION], lines, notes)


def trial_sentence(results: Results) -> str:
    if (found := results.verification) is None:
        return ""
    parts = [f"{name}, {each.genuine:,} genuine and {each.impostor:,} impostor" for name, each in found.trials.items()]
    enrolled = f" Clients enrolled with {wording.counted(found.enrolled, 'sample')}." if found.enrolled else ""
    return f"Trials{f' over {results.folds} splits' if results.folds > 1 else ''}: {'; '.join(parts)}.{enrolled}"


def warnings(results: Results, names: Sequence[str]) -> list[str]:
    """Of failed captures, and of rates that did not carry over from dev."""
    failing: dict[str, list[str]] = {}
    for name in names:
        failures = results.policies[name].failures.items()
        parts = [f"{each.genuine:,} genuine and {each.impostor:,} impostor in {side}" for side, each in failures]
        if any(each.genuine or each.impostor for _, each in failures):
            failing.setdefault(", ".join(parts), []).append(name)
    found = [
        f"Failed captures under {listing(policies, 'and', 4)}: {counts}. None is accepted, and none counts in a rate."
        for counts, policies in failing.items()
    ]
    if diverging := [name for name in names if results.policies[name].diverges]:
        found.append(f"Dev and test diverge for {listing(diverging, 'and', 6)}: a threshold does not carry over.")
    return found
