"""Metrics against a swept value."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from statistics import median

from demur.report import wording
from demur.report.charts.axes import Axis, categorical, linear, logarithmic
from demur.report.charts.marks import Chart, Figure, Point, Series
from demur.report.charts.tradeoffs import metric_axis
from demur.report.selection import evenly, families, main_metrics, titled
from demur.study.results import PolicyResult, Results

_CURVES = 6
_FEWEST_FOR_A_BAND = 5
_DOTS = 25
"""A longer curve is a bare line."""

Curves = Mapping[str, Sequence[tuple[float, PolicyResult]]]
"""For each setting of the other options, the policies along the axis."""


def sweeps(results: Results) -> list[Figure]:
    metrics = main_metrics(results)
    return [
        _figure(
            titled(results, members[0], family), [results.policies[name] for name in members], metrics, results.compared
        )
        for family, members in families(results).items()
        if len(members) > 1
    ]


def _figure(family: str, policies: list[PolicyResult], metrics: list[str], compared: list[str]) -> Figure:
    options = {option: list(dict.fromkeys(each.swept[option] for each in policies)) for option in policies[0].swept}
    numbers = {option: _numbers(texts) for option, texts in options.items()}
    along = max(options, key=lambda option: (len(numbers[option]) > 1, len(options[option])))
    places = numbers[along] or {text: place for place, text in enumerate(options[along])}
    axis = _numeric_axis(along, places) if numbers[along] else categorical(along, options[along])
    curves: dict[str, list[tuple[float, PolicyResult]]] = {}
    for policy in sorted(policies, key=lambda each: places[each.swept[along]]):
        setting = ", ".join(f"{option}={text}" for option, text in policy.swept.items() if option != along)
        curves.setdefault(setting, []).append((places[policy.swept[along]], policy))
    notes = ["Bands and bars are 95% intervals."] if len(curves) == 1 else []
    if len(curves) > _CURVES:
        notes.append(f"{_CURVES} of the {len(curves):,} settings of the other options are drawn.")
        first, *middle, last = curves
        curves = {setting: curves[setting] for setting in (first, *evenly(middle, _CURVES - 2), last)}
    varying = [metric for metric in metrics if len({each.metrics[metric].value for each in policies}) > 1]
    charts = [_chart(metric, axis, curves, is_ordered=bool(numbers[along])) for metric in varying or compared]
    return Figure(charts, f"{family}[{', '.join(f'{option}=…' for option in options)}]", notes)


def _chart(metric: str, axis: Axis, curves: Curves, is_ordered: bool) -> Chart:
    series, alone = [], len(curves) == 1
    for colour, (setting, curve) in enumerate(curves.items()):
        # Categories have room for their settings side by side.
        shift, dots = 0 if is_ordered else (colour - (len(curves) - 1) / 2) / 10, len(curve) <= _DOTS or not is_ordered
        points = [
            Point(x + shift, each.value, each.low, each.high, _tip(policy, metric) if dots else "")
            for x, policy in curve
            if (each := policy.metrics[metric]).value is not None
        ]
        band = alone and is_ordered and len(curve) >= _FEWEST_FOR_A_BAND
        series.append(Series(setting, colour, points, is_ordered, dots, band, whiskers=alone and not band))
    heights = [y for each in series for point in each.points for y in (point[1:4] if alone else [point.y])]
    return Chart(axis, metric_axis(metric, heights, 4), series)


def _tip(policy: PolicyResult, metric: str) -> str:
    setting = ", ".join(f"{option}={text}" for option, text in policy.swept.items())
    return f"{setting}: {wording.figure(metric, policy.metrics[metric].value)}"


def _numbers(texts: Sequence[str]) -> dict[str, float]:
    """Empty unless every value is a number, such as `0.5`, `5%` or `1/6`."""
    try:
        return {text: float(Fraction(text.removesuffix("%"))) / (100 if text.endswith("%") else 1) for text in texts}
    except ValueError:
        return {}


def _numeric_axis(option: str, places: Mapping[str, float]) -> Axis:
    low, high = min(places.values()), max(places.values())
    percent = all(text.endswith("%") for text in places)
    if low > 0 and high >= 100 * low and median(places.values()) <= high / 5:
        return logarithmic(option, list(places.values()), percent)
    return linear(option, places.values(), percent)
