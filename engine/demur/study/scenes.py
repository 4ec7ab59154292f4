"""Tests the trained policies of a study on whole images."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from demur.arrays import Ints
from demur.data.dataset import Sample
from demur.data.images import Images, Pixels, Unusable
from demur.data.images.boxes import Boxes, read_boxes
from demur.data.images.opening import open_images
from demur.data.images.patches import Patches
from demur.data.images.sources import Listed, attempt
from demur.data.labelled import existing
from demur.data.splits import generator
from demur.detection.finding import Found, find, on_each, tell_of_crowds
from demur.detection.mining import scanner_of
from demur.detection.scoring import Tally
from demur.setting import Setting
from demur.study.intervals import LEVEL
from demur.study.results import Estimate, PolicyOnScenes, SceneResults
from demur.training.trainer import Trained
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import listing
from demur_dsl.operators.scan import Mine, Pyramid, Scenes

_RESAMPLES, _CURVE_POINTS = 500, 200


class SceneTest:
    """Made before any training, so that a fault in its files shows at once."""

    def __init__(self, setting: Setting, spec: Scenes, training: Sample) -> None:
        pyramid, listed = setting.plan.scan_step(Pyramid), existing(spec, "boxes", setting.folder)
        assert pyramid is not None
        self.setting, self.spec, self.pyramid = setting, spec, pyramid
        table, self.images = open_images(existing(spec, "path", setting.folder), [listed])
        self.boxes: Boxes = read_boxes(listed, table)
        merged = [label for each in setting.plan.classes if each.name == pyramid.target for label in each.labels]
        labelled = any(map(self.boxes.table.find, ("label", "class")))
        self.wanted = np.isin(self.boxes.labels, [pyramid.target, *merged]) | (not labelled)
        if len(self.boxes.codes) and not self.wanted.any():
            message, hint = f"no box is labelled `{pyramid.target}`", f"they are {listing(self.boxes.labels, 'and')}"
            raise PolicyError(spec.say(Code.DATA, message, hint, at="boxes"))
        self._require_unseen(training)

    def _require_unseen(self, training: Sample) -> None:
        """No scene may be a file that training rows come from, or that is mined."""
        images, rows = training.dataset.images, training.rows
        sources: list[tuple[Images, Ints]] = []
        if isinstance(images, Patches):
            rows, images = np.unique(images.owners[rows]), images.whole
        if isinstance(images, Listed):
            sources.append((images, rows))
        if mine := self.setting.plan.scan_step(Mine):
            backgrounds = open_images(existing(mine, "path", self.setting.folder))[1]
            sources.append((backgrounds, np.arange(len(backgrounds))))
        seen = {attempt(each.fingerprint, row) for each, some in sources for row in some.tolist()}
        for row in range(len(self.images)):
            if attempt(self.images.fingerprint, row) in seen:
                message = f"{self.images.name(row)} is trained on too, so what is found in it would prove nothing"
                raise PolicyError(self.spec.say(Code.DATA, message, "keep other images for the scenes", at="path"))

    def run(self, trained: Iterable[Trained]) -> SceneResults:
        """An oracle needs the class of each window, and so cannot scan."""
        policies = {each.policy.name: self._tested(each) for each in trained if not each.policy.oracle}
        truths, pyramid = int(self.wanted[self.boxes.codes].sum()), self.pyramid
        name = Path(self.spec.path).name
        return SceneResults(name, len(self.images), truths, pyramid.target, self.spec.iou, pyramid.votes, policies)

    def _tested(self, trained: Trained) -> PolicyOnScenes:
        scanner = scanner_of(trained)

        def scan(row: int, image: Pixels) -> Found:
            return find(scanner, image)

        results = on_each(self.images, np.arange(len(self.images)), scan, f"scenes, {trained.policy.name}")
        tell_of_crowds(trained.policy.name, results)
        tally = Tally.of([self._paired(row, each) for row, each in enumerate(results)], self.spec.iou)
        reached = sum((each.reached for each in results if isinstance(each, Found)), np.zeros(1, np.int64))
        found, false = tally.curve(np.ones(len(results), np.intp))
        some = np.unique(np.geomspace(1, max(len(found), 1), _CURVE_POINTS).round().astype(np.intp))[: len(found)] - 1
        curve = np.column_stack([false / len(results), found / max(int(tally.truths.sum()), 1)])[some]
        return PolicyOnScenes(self._metrics(tally), reached.tolist(), curve.tolist())

    def _paired(self, row: int, found: Found | Unusable) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The true boxes of an image that cannot be scanned are all missed."""
        if isinstance(found, Unusable):
            missed = (self.boxes.owners == row) & self.wanted[self.boxes.codes]
            return np.empty((0, 4)), np.empty(0), self.boxes.corners[missed]
        corners, codes = self.boxes.within(row, found.shape)
        return found.corners, found.scores, corners[self.wanted[codes]]

    def _metrics(self, tally: Tally) -> dict[str, Estimate]:
        """Boxes in one image are not independent, so the intervals come from resampling whole images."""
        count, votes = len(tally.truths), self.pyramid.votes

        def values(weights: np.ndarray) -> list[float]:
            rates = [some / total if total else np.nan for some, total in tally.counts(votes, weights).values()]
            return [*rates, tally.average_precision(weights)]

        draws = generator(self.setting.seed, "scenes").multinomial(count, np.full(count, 1 / count), _RESAMPLES)
        every, resampled = np.ones(count, np.intp), np.array([values(weights) for weights in draws]).T
        counts, metrics = {**tally.counts(votes, every), "average_precision": (None, None)}, {}
        for (name, parts), value, spread in zip(counts.items(), values(every), resampled, strict=True):
            spread = spread[~np.isnan(spread)]
            low, high = (
                np.quantile(spread, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist() if len(spread) else (None, None)
            )
            bounds = (low, high) if count > 1 else (None, None)
            metrics[name] = Estimate(None if np.isnan(value) else value, *bounds, *parts)
        return metrics
