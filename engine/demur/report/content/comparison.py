"""Policies side by side."""

from collections.abc import Sequence

from demur.report import wording
from demur.report.selection import evenly, featured, main_metrics, omission, titled
from demur.report.table import Cell, Table
from demur.study.intervals import LEVEL
from demur.study.results import Difference, Estimate, Results
from demur_dsl.metrics import METRICS

BASELINE, FRONT, SIGNIFICANT = "†", "◆", "*"
_NAMES_IN_A_SENTENCE = 8


def comparison(results: Results, names: Sequence[str] = (), metrics: Sequence[str] = ()) -> Table:
    """By default, of the featured policies on the main metrics."""
    names, metrics, front = names or featured(results), metrics or main_metrics(results), set(results.front)
    lines = []
    for name in names:
        policy = results.policies[name]
        marks = BASELINE * (name == results.baseline) + FRONT * (name in front)
        cells = [estimate_cell(each, policy.metrics[each], policy.versus_baseline.get(each)) for each in metrics]
        lines.append([Cell(titled(results, name), mark=marks if len(results.policies) > 1 else ""), *cells])
    return Table("Comparison", ["policy", *metrics], lines, [_legend(lines), *omission(results, names)])


def estimate_cell(metric: str, estimate: Estimate, difference: Difference | None = None) -> Cell:
    value, low, high = (wording.figure(metric, each) for each in (estimate.value, estimate.low, estimate.high))
    return Cell(
        value,
        f"({estimate.count}/{estimate.total})" if estimate.total else "",
        wording.bounds(low, high),
        *_significance(metric, difference),
    )


def class_accuracy(results: Results, names: Sequence[str]) -> Table:
    """Shaded by what is missed, so that the weak classes stand out."""

    def shaded(estimate: Estimate) -> Cell:
        missed = 0 if estimate.value is None else 1 - estimate.value
        return estimate_cell("accuracy", estimate)._replace(tone="refused" if missed else "", heat=missed)

    lines = [
        [Cell(each), *(shaded(results.policies[name].class_accuracy[each]) for name in names)]
        for each in results.classes
    ]
    return Table(
        "Accuracy by class",
        ["class", *(titled(results, name) for name in names)],
        lines,
        omission(results, names, "results.json"),
    )


def paired_tests(results: Results, names: Sequence[str]) -> Table:
    lines = []
    for name in (name for name in names if results.policies[name].versus_baseline):
        line = [Cell(name)]
        for metric, test in results.policies[name].versus_baseline.items():
            value, low, high = (wording.gap(metric, each) for each in (test.value, test.low, test.high))
            mark, tone = _significance(metric, test)
            line += [Cell(value, interval=wording.bounds(low, high), tone=tone), Cell(wording.p_value(test.p))]
            line.append(Cell(wording.p_value(test.p_holm), mark=mark, tone=tone))
        lines.append(line)
    header = [title for metric in results.compared for title in (f"Δ {metric}", "p", "Holm p")]
    tests = wording.counted(sum(len(policy.versus_baseline) for policy in results.policies.values()), "test")
    note = f"Holm's correction covers all {tests} of the study. {SIGNIFICANT} Holm p < {1 - LEVEL:.2f}."
    return Table("Paired tests", ["policy", *header], lines, [note, *omission(results, names)])


def front_sentence(results: Results) -> str:
    front, metrics = results.front, wording.joined(results.front_metrics)
    if not front:
        return "No policy is ranked."
    if len(front) > _NAMES_IN_A_SENTENCE:
        some = wording.joined([f"`{name}`" for name in evenly(front, 3)])
        return f"The trade-off front on {metrics} holds {len(front):,} policies, among them {some}."
    return f"The trade-off front on {metrics} holds {wording.joined([f'`{name}`' for name in front])}."


def _significance(metric: str, difference: Difference | None) -> tuple[str, str]:
    if not (difference and difference.significant):
        return "", ""
    return SIGNIFICANT, "good" if ((difference.value or 0) > 0) == METRICS[metric].higher_is_better else "bad"


def _legend(lines: Sequence[Sequence[Cell]]) -> str:
    used = "".join({cell.mark for line in lines for cell in line})
    meanings = {
        BASELINE: "baseline",
        FRONT: "on the trade-off front",
        SIGNIFICANT: "differs significantly from the baseline",
    }
    marks = [f"{mark} {meaning}." for mark, meaning in meanings.items() if mark in used]
    return " ".join([*marks, f"Brackets hold {LEVEL:.0%} intervals."])
