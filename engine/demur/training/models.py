"""The scalers, classifiers and distances of one set of training rows. Each is trained when it is first needed."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from demur import evidence as _built_in_evidence  # noqa: F401
from demur import features as _built_in_features  # noqa: F401
from demur.arrays import Floats
from demur.belief.masses import Masses
from demur.data.dataset import Sample
from demur.data.trials.datasets import learned_from
from demur.evidence.base import Derived, Examples, Learner
from demur.evidence.novelty import fit_novelty, novelty
from demur.evidence.scaling import fit_scaler, scale
from demur.evidence.scored import Scorer
from demur.faults import Faults
from demur.features.base import View
from demur.features.projections import fit_projection, project
from demur.registry import implementation
from demur.setting import Setting, State
from demur_dsl.errors import InputError
from demur_dsl.operators.base import Reading
from demur_dsl.operators.reject import Reject


class Models:
    def __init__(self, setting: Setting, training: Sample | None, states: dict[str, State] | None = None) -> None:
        """With no `training` rows, the `states` must hold all that will be asked for."""
        self.setting, self._training, self.states = setting, training, states or {}
        self._whole: Models | None = None
        plan = setting.plan
        self._viewers = {each.name: implementation(each.extractor)(each.extractor, setting) for each in plan.features}
        self._projections = {each.name: each.then for each in plan.features}
        self._weighers = {
            each.name: [implementation(step)(step, setting) for step in each.steps] for each in plan.evidence
        }

    def part(self, training: Sample) -> "Models":
        """The models of some of the training rows, for out-of-fold evidence."""
        models = Models(self.setting, training)
        models._whole = self
        return models

    def masses(self, name: str, sample: Sample, other: Callable[[str], Masses]) -> Masses:
        """`other` gives the masses of other evidence on the same rows."""
        head, *rest = self._weighers[name]
        if isinstance(head, Derived):
            masses = head.derive([other(source) for source in head.spec.inputs])
        elif isinstance(head, Learner):
            state, view = self._evidence_state(name), self.view(head.spec.using, sample)
            masses = head.weigh(state, scale(state, view.values)).with_faults(view.faults)
        elif isinstance(head, Scorer):
            masses = head.weigh(self._evidence_state(name), sample, self.view)
        else:
            masses = head.read(self._evidence_state(name), sample)
        for step in rest:
            masses = step.derive([masses])
        return masses

    def novelty(self, spec: Reject, sample: Sample) -> tuple[Floats, Faults | None]:
        state, view = self._novelty_state(spec), self.view(self.setting.plan.views_read(spec), sample)
        return novelty(state, scale(state, view.values), spec.k), view.faults

    def view(self, names: Sequence[str], sample: Sample) -> View:
        views = [self._view(name, sample) for name in names]
        if len(views) == 1:
            return views[0]
        return View(np.hstack([view.values for view in views]), Faults.first(*(view.faults for view in views)))

    def train_for(self, steps: Sequence[Reading]) -> None:
        """Trains now all that some steps could ask for, so that the training rows can be let go."""
        for step in steps:
            if isinstance(step, Reject) and step.reads == "features":
                self._novelty_state(step)
                continue
            for evidence in self.setting.plan.lineage(step.using):
                if not isinstance(self._weighers[evidence.name][0], Derived):
                    self._evidence_state(evidence.name)

    def _state(self, key: str, learn: Callable[[Sample], State]) -> State:
        if key not in self.states:
            if self._training is None:
                raise InputError(f"the model holds nothing for {key}")
            self.states[key] = learn(self._training)
        return self.states[key]

    def _view(self, name: str, sample: Sample, depth: int | None = None) -> View:
        """After the first `depth` of its projections, or else all of them."""
        viewer = self._viewers[name]
        view: View = viewer.extract(
            self._state(f"features {name}", lambda rows: viewer.fit(learned_from(rows))), sample
        )
        for place in range(len(self._projections[name][:depth])):
            view = project(self._state(f"projection {place + 1} of {name}", partial(self._project, name, place)), view)
        return view

    def _project(self, name: str, place: int, training: Sample) -> State:
        rows = learned_from(training)
        return fit_projection(self._projections[name][place], self._view(name, rows, place), lambda: rows.truth)

    def _evidence_state(self, name: str) -> State:
        head = self._weighers[name][0]
        if isinstance(head, Scorer):
            return self._state(f"evidence {name}", lambda training: head.fit(training, self.view))
        if not isinstance(head, Learner):
            return self._state(f"evidence {name}", lambda training: head.bind(training.dataset))
        fit = partial(head.refit, whole=self._whole._evidence_state(name)) if self._whole else head.fit
        return self._learn(f"evidence {name}", head.spec.using, head.spec.scale == "standard", fit)

    def _novelty_state(self, spec: Reject) -> State:
        views = self.setting.plan.views_read(spec)
        key = f"novelty {spec.method} using {' + '.join(views)}"
        return self._learn(key, views, True, lambda examples: fit_novelty(examples, spec.method))

    def _learn(self, key: str, views: Sequence[str], standardise: bool, fit: Callable[[Examples], Any]) -> State:
        def learn(training: Sample) -> State:
            view = self.view(views, training)
            sound, features = training.take(view.sound), view.values[view.sound]
            if len(np.unique(sound.truth)) < 2:
                why = f"; of the others, {view.faults.reasons[view.faults.codes.max() - 1]}" if view.faults else ""
                raise InputError(
                    f"{key} cannot be trained: the {len(sound):,} sound rows of a training split hold fewer than two "
                    f"classes{why or '; add rows or groups of each class'}"
                )
            scaler = fit_scaler(features, standardise)
            return {**scaler, **fit(Examples(scale(scaler, features), sound.truth, sound.groups))}

        return self._state(key, learn)
