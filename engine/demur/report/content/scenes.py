"""How each policy did on whole images."""

from collections.abc import Callable, Sequence

from demur.report import wording
from demur.report.charts.axes import linear
from demur.report.charts.marks import COLOURS, Chart, Figure, Point, Series
from demur.report.table import Cell, Table
from demur.study.intervals import LEVEL
from demur.study.results import Estimate, Results

_WRITTEN: dict[str, Callable[[float], str]] = {
    "detection_rate": wording.percent,
    "false_detection_rate": wording.percent,
    "false_boxes": wording.number,
    "average_precision": wording.number,
}
_LEAST_REACH = 2.0
"""The chart goes at least to this many false boxes an image."""


def scene_tables(results: Results, names: Sequence[str]) -> list[Table]:
    """One, or none if the study has no scenes."""
    if not (scenes := results.scenes):
        return []
    shown = {name: scenes.policies[name] for name in names if name in scenes.policies}
    lines = [
        [Cell(name), *(_cell(written, each.metrics[metric]) for metric, written in _WRITTEN.items())]
        for name, each in shown.items()
    ]
    cut = f" Average precision also ranks the boxes with under {scenes.votes:g} votes." if scenes.votes else ""
    split = " The policies are those of the first split." if results.folds > 1 else ""
    notes = [
        f"A box is right from IoU {scenes.iou:g}. False detections are a share of all boxes; false boxes are for each "
        f"image.{cut} Brackets hold {LEVEL:.0%} intervals, from resampling images.{split}",
        *(
            f"Windows at each step of {name}: {' → '.join(f'{count:,}' for count in each.windows)}."
            for name, each in shown.items()
        ),
    ]
    held = f"{wording.counted(scenes.images, 'image')} with {wording.counted(scenes.boxes, 'box', 'boxes')}"
    return [Table(f"Finding {scenes.target} in {scenes.name}: {held}", ["policy", *_WRITTEN], lines, notes)]


def scene_curves(results: Results, names: Sequence[str]) -> Figure:
    tested = results.scenes.policies if results.scenes else {}
    shown = {name: tested[name] for name in names[:COLOURS] if name in tested}
    reach = max([_LEAST_REACH, *(1.5 * (each.metrics["false_boxes"].value or 0) for each in shown.values())])
    series = []
    for colour, (name, each) in enumerate(shown.items()):
        false, found = (each.metrics[metric].value or 0 for metric in ("false_boxes", "detection_rate"))
        points = [Point(0, 0), *(Point(x, y) for x, y in each.curve if x <= reach)]
        series += [
            Series(name, colour, points, line=True),
            Series("", colour, [Point(false, found, tip=name)], dots=True),
        ]
    chart = Chart(linear("false boxes an image", [0, reach]), linear("detection rate", [0, 1], True), series)
    return Figure([chart], "Found against false", ["As the least votes fall. Dots are the policies as written."])


def _cell(written: Callable[[float], str], estimate: Estimate) -> Cell:
    figures = (estimate.value, estimate.low, estimate.high)
    value, low, high = (wording.UNDEFINED if each is None else written(each) for each in figures)
    return Cell(value, f"({estimate.count}/{estimate.total})" if estimate.total else "", wording.bounds(low, high))
