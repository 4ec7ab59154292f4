"""DET, ROC and expected performance curves, and histograms of scores."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from statistics import NormalDist

from demur.report import wording
from demur.report.charts.axes import Axis, linear, logarithmic
from demur.report.charts.marks import COLOURS, Chart, Figure, Point, Series
from demur.report.selection import featured
from demur.study.results import Results
from demur.study.trial_results import Det, SystemCurves

_DET_TICKS = (1e-6, 1e-5, 1e-4, 0.001, 0.01, 0.05, 0.2, 0.5)
_probit = NormalDist().inv_cdf


def curves(results: Results) -> list[Figure]:
    systems = dict(list(results.verification.systems.items())[:COLOURS]) if results.verification else {}
    if not systems:
        return []
    rates = [rate for each in systems.values() for det in each.det.values() for rate in (*det.far, *det.frr) if rate]
    least = max((tick for tick in _DET_TICKS[:5] if tick <= min(rates)), default=_DET_TICKS[0])
    sides = [side for side in ("dev", "test") if any(side in each.det for each in systems.values())]
    note = "A rate of 0 is drawn at the edge. Dots are the policies, at the thresholds that dev gave them."
    return [
        Figure([_det(results, systems, side, least) for side in sides], "DET curves", [note]),
        Figure([_roc(systems, least), *_epc(systems)], "ROC and expected performance curves"),
        Figure([_histogram(name, each) for name, each in systems.items()], "Scores of the test trials"),
    ]


def _lines(systems: dict[str, SystemCurves], points: Callable[[SystemCurves], Iterable[Point]]) -> list[Series]:
    return [Series(name, colour, list(points(each)), line=True) for colour, (name, each) in enumerate(systems.items())]


def _det(results: Results, systems: dict[str, SystemCurves], side: str, least: float) -> Chart:
    """On normal deviate axes, where Gaussian scores give a straight line (Martin and others, "The DET curve")."""

    def place(far: float, frr: float) -> Point:
        x, y = (_probit(min(max(rate, least), 0.5)) for rate in (far, frr))
        return Point(x, y)

    def line(system: SystemCurves) -> Iterable[Point]:
        det = system.det.get(side, Det([], []))
        return dict.fromkeys(map(place, det.far, det.frr))

    dots = []
    for name in featured(results, COLOURS):
        policy = results.policies[name]
        far, frr = ((policy.dev if side == "dev" else policy.metrics)[metric].value for metric in ("far", "frr"))
        if far is not None and frr is not None:
            tip = f"{name}: far {wording.figure('far', far)}, frr {wording.figure('frr', frr)}"
            dots.append(place(far, frr)._replace(tip=tip, label=name))
    ticks = [(_probit(tick), f"{tick * 100:g}%") for tick in _DET_TICKS if tick >= least]
    x, y = (Axis(f"{metric} on {side}", _probit(least), 0, ticks) for metric in ("far", "frr"))
    return Chart(x, y, [*_lines(systems, line), Series("", None, dots, dots=True)])


def _roc(systems: dict[str, SystemCurves], least: float) -> Chart:
    def line(system: SystemCurves) -> Iterable[Point]:
        det = system.det["test"]
        return (Point(far, 1 - frr) for far, frr in zip(det.far, det.frr, strict=True) if far >= least)

    series = _lines(systems, line)
    heights = linear("genuine accepted", [1, *(point.y for each in series for point in each.points)], True)
    return Chart(logarithmic("far on test", [least, 1], True), heights, series)


def _epc(systems: dict[str, SystemCurves]) -> list[Chart]:
    series = _lines(systems, lambda each: (Point(n / (len(each.epc) + 1), y) for n, y in enumerate(each.epc, 1)))
    if not (heights := [point.y for each in series for point in each.points]):
        return []
    return [Chart(linear("weight of far on dev", [0, 1]), linear("hter on test", [0, *heights], True), series)]


def _histogram(name: str, system: SystemCurves) -> Chart:
    found, series = system.histogram, []
    for colour, (kind, shares) in enumerate((("genuine", found.genuine), ("impostor", found.impostor))):
        bins = zip(pairwise(found.edges), shares, strict=True)
        steps = [Point(edge, share, 0, share) for edges, share in bins for edge in edges]
        series.append(Series(kind, colour, steps, line=True, band=True))
    heights = linear("share of trials", [0, *found.genuine, *found.impostor], True)
    return Chart(linear(f"{name}: {system.unit}", found.edges), heights, series)
