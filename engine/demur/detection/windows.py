"""A trained policy at work on the windows of a band, by the same steps and models as on any other rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from demur.arrays import Floats, Ints
from demur.belief.masses import Masses
from demur.data.dataset import Dataset, Sample
from demur.data.images import Pixels, as_shares
from demur.data.tables import as_table
from demur.detection.pyramid import Band, bands
from demur.evidence.base import Learner
from demur.features.base import View
from demur.features.gradients import GradientViewer
from demur.notes import collecting
from demur.policy.decisions import FIRST_ANSWER
from demur.policy.flow import Flow, Procedure
from demur.setting import Setting, State
from demur.training.models import Models
from demur.training.readings import OnDemand
from demur_dsl.operators.base import Reading, walk
from demur_dsl.operators.evidence import Logistic
from demur_dsl.operators.scan import Pyramid

_MOST_WINDOWS, _MOST_VALUES = 1 << 15, 1 << 24
_CACHED_VALUES = 1 << 20
"""So many features are made and weighed at a time, and stay in the processor's cache."""


@dataclass(eq=False)
class _Windows(Dataset):
    band: Band | None = None


class _SharingModels(Models):
    """Reads `gradients` from one map of a band, and works out any other view for just the windows that ask."""

    def __init__(self, setting: Setting, states: dict[str, State], spec: Pyramid) -> None:
        super().__init__(setting, None, states)
        self._sharing = {
            name: viewer
            for name, viewer in self._viewers.items()
            if isinstance(viewer, GradientViewer)
            and viewer.can_share(spec.window, spec.step)
            and not self._projections[name]
        }
        for viewer in self._viewers.values():
            viewer.revision = None  # No window comes twice, so none is worth keeping on disk.

    def width(self, names: Sequence[str]) -> int:
        return sum(self._viewers[name].width or 1 for name in names)

    def masses(self, name: str, sample: Sample, other: Callable[[str], Masses]) -> Masses:
        head, *rest = self._weighers[name]
        if not isinstance(head, Learner) or not len(sample):
            return super().masses(name, sample, other)
        if not rest and isinstance(head.spec, Logistic) and self._sharing.keys() >= {*head.spec.using}:
            return self._linear(head, self._evidence_state(name), sample)
        whole, size = super().masses, max(_CACHED_VALUES // self.width(head.spec.using), 256)
        parts = [
            whole(name, sample.take(rows), other)
            for rows in np.array_split(np.arange(len(sample)), -(-len(sample) // size))
        ]
        return parts[0] if len(parts) == 1 else type(parts[0]).stack(parts)

    def _linear(self, head: Learner[Logistic], state: State, sample: Sample) -> Masses:
        """A linear model goes straight from the map to its logits, which it then takes as its features."""
        slopes, start = state["slopes"] / state["spread"], 0
        logits = np.zeros((len(slopes), len(sample)))
        for view in head.spec.using:
            viewer, windows = self._sharing[view], self._on_map(view, sample)
            part = slopes[:, start : (start := start + viewer.width)]
            for line in np.flatnonzero(part.any(axis=1)):
                logits[line] += viewer.projected(*windows, part[line])
        folded = {"slopes": np.eye(len(slopes)), "offsets": state["offsets"] - slopes @ state["centre"]}
        return head.weigh({**state, **folded}, logits.T)

    def _view(self, name: str, sample: Sample, depth: int | None = None) -> View:
        if name in self._sharing:
            return View(self._sharing[name].sliced(*self._on_map(name, sample)))
        some = Dataset(as_table({"id": sample.rows}), images=_band_of(sample).patches(sample.rows))
        return super()._view(name, some.everything(), depth)

    def _on_map(self, name: str, sample: Sample) -> tuple[np.ndarray, Ints, Ints]:
        band = _band_of(sample)
        if name not in band.maps:
            band.maps[name] = self._sharing[name].map_of(as_shares(band.grey))
        return band.maps[name], band.tops[sample.rows], band.lefts[sample.rows]


def _band_of(sample: Sample) -> Band:
    assert isinstance(sample.dataset, _Windows)
    assert sample.dataset.band is not None
    return sample.dataset.band


class Scanner:
    def __init__(self, procedure: Procedure, states: dict[str, State], step: int | None = None) -> None:
        """The `states` must hold all that the procedure's steps could ask for."""
        setting, spec = procedure.setting, procedure.setting.plan.scan_step(Pyramid)
        assert spec is not None
        self.weight = ((step or spec.step) / spec.step) ** 2
        """Of a window's vote, so that `votes` means the same at another step."""
        spec = spec.replace(step=step or spec.step)
        self.procedure, self.spec, self._models = procedure, spec, _SharingModels(setting, states, spec)
        self._target = ((setting.classes.index(spec.target),),)
        readings = (step for step in walk(procedure.steps) if isinstance(step, Reading))
        widths = (self._models.width(setting.plan.views_read(step)) for step in readings)
        self._most = min(_MOST_VALUES // max([spec.window**2, *widths]), _MOST_WINDOWS)

    def flows(self, image: Pixels) -> Iterator[tuple[Band, Flow]]:
        for band in bands(image, self.spec, self._most):
            windows = _Windows(as_table({"id": np.arange(len(band))}), band=band)
            with collecting():  # A window that gives no features is invalid, and so no box; that needs no note.
                flow = self.procedure.run(OnDemand(self._models, windows.everything()))
            yield band, flow

    def found(self, flow: Flow) -> tuple[Ints, Floats]:
        """The windows whose answer is the class to find, and their scores. An answer with no score counts 1."""
        decisions = flow.decisions
        wanted = np.array([False] * FIRST_ANSWER + [answer.terms == self._target for answer in decisions.answers])
        rows = np.flatnonzero(wanted[decisions.fates])
        return rows, np.nan_to_num(decisions.score[rows], nan=1.0) if len(rows) else np.empty(0)
