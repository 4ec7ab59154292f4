"""Policies against each other: intervals, the trade-off front and risk-coverage curves."""

from collections.abc import Iterable, Sequence

from demur.report import wording
from demur.report.charts.axes import Axis, linear
from demur.report.charts.marks import COLOURS, Chart, Figure, Point, Series, colour_class
from demur.report.selection import families, featured, omission, titled, values
from demur.study.results import Results
from demur_dsl.metrics import METRICS

_NAMES_OF_A_CURVE = 4


def metric_axis(metric: str, figures: Iterable[float | None], steps: int = 5) -> Axis:
    return linear(metric, figures, wording.is_percentage(metric), steps)


def colours(results: Results) -> dict[str, str]:
    """One for each policy while they last, and else one for each `policy` statement."""
    return {name: colour_class(colour) for colour, members in enumerate(_groups(results).values()) for name in members}


def interval_axes(results: Results, names: Sequence[str]) -> list[Axis]:
    """For the metrics of the front and the ways of not answering, where the policies' intervals are defined."""
    refusals = [metric for metric in ("rejected", "deferred", "imprecise") if any(values(results, metric))]
    axes = []
    for metric in dict.fromkeys([*results.front_metrics, *refusals]):
        estimates = [results.policies[name].metrics[metric] for name in names]
        axes.append(metric_axis(metric, [end for each in estimates for end in (each.low, each.value, each.high)], 3))
    return axes


def front(results: Results) -> Figure:
    lead, *others = results.front_metrics
    return Figure([_front_chart(results, other, lead) for other in others])


def accuracy_by_cost(results: Results) -> Figure:
    charts = [_front_chart(results, "cost", "accuracy")] if any(values(results, "cost")) else []
    return Figure(charts, "Accuracy against cost")


def risk_coverage(results: Results) -> Figure:
    """Policies that rank and answer the rows alike share a curve."""
    curves: dict[tuple[float | None, ...], list[str]] = {}
    for name in (shown := featured(results, COLOURS, featured(results))):
        curves.setdefault(tuple(results.policies[name].risk_coverage), []).append(name)
    series: list[Series] = []
    for curve, names in curves.items():
        if points := [Point(n / len(curve), risk) for n, risk in enumerate(curve, 1) if risk is not None]:
            colour = list(results.policies).index(names[0]) if len(results.policies) <= COLOURS else len(series)
            series.append(Series(_sharers(results, names), colour, points, line=True))
    risks = metric_axis("risk", [0, *(point.y for each in series for point in each.points)])
    chart = Chart(linear("rows answered, least doubtful first", [0, 1], True), risks, series)
    is_complete = all(tuple(policy.risk_coverage) in curves for policy in results.policies.values())
    return Figure([chart] if series else [], notes=[] if is_complete else omission(results, shown, "results.json"))


def _sharers(results: Results, names: list[str]) -> str:
    """A sweep whose policies all have the curve is named once."""
    curve = results.policies[names[0]].risk_coverage
    whole: dict[str, str] = {}
    for family, members in families(results).items():
        if all(results.policies[name].risk_coverage == curve for name in members):
            whole |= dict.fromkeys(members, family)
    shown = list(dict.fromkeys(titled(results, name, whole.get(name, name)) for name in names))
    more = len(shown) - _NAMES_OF_A_CURVE
    return wording.joined([*shown[:_NAMES_OF_A_CURVE], f"{more} more"] if more > 1 else shown)


def _groups(results: Results) -> dict[str, list[str]]:
    return {name: [name] for name in results.policies} if len(results.policies) <= COLOURS else families(results)


def _front_chart(results: Results, across: str, up: str) -> Chart:
    on_front, labelled, points = set(results.front), set(featured(results, COLOURS, featured(results))), {}
    for name, policy in results.policies.items():
        x, y = policy.metrics[across].value, policy.metrics[up].value
        if x is not None and y is not None and not policy.oracle:
            tip = f"{name}: {up} {wording.figure(up, y)}, {across} {wording.figure(across, x)}"
            points[name] = Point(x, y, tip=tip, label=name if name in labelled else "", hollow=name not in on_front)
    series = [
        Series(group, colour, _distinct(points[name] for name in members if name in points), dots=True)
        for colour, (group, members) in enumerate(_groups(results).items())
    ]
    if results.front_metrics == [up, across]:
        edge = sorted(_distinct(Point(each.x, each.y) for each in points.values() if not each.hollow))
        series.insert(0, Series("", None, edge, line=True))
    x_axis, y_axis = (
        linear(f"{metric} ({_sense(metric)})", values(results, metric), wording.is_percentage(metric))
        for metric in (across, up)
    )
    return Chart(x_axis, y_axis, series)


def _sense(metric: str) -> str:
    return "higher is better" if METRICS[metric].higher_is_better else "lower is better"


def _distinct(points: Iterable[Point]) -> list[Point]:
    """One for each place; that with a label, or else one on the front, lies on top."""
    ordered = sorted(points, key=lambda point: (bool(point.label), not point.hollow))
    return list({(point.x, point.y): point for point in ordered}.values())
