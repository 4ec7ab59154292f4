"""`cosine` and `euclidean`: a sample against the template of the client whom it claims to be."""

import numpy as np

from demur.arrays import Floats, Ints, blocks
from demur.data.dataset import Sample
from demur.data.trials import Population, TrialSet
from demur.data.trials.datasets import CLAIMED
from demur.evidence.scaling import fit_scaler, scale
from demur.evidence.scored import Scorer, Viewing
from demur.faults import Faults
from demur.registry import implements
from demur.setting import State
from demur_dsl.errors import InputError
from demur_dsl.operators.verification import Cosine, Euclidean, Matcher


@implements(Cosine)
@implements(Euclidean)
class TemplateMatcher(Scorer[Matcher]):
    def prepare(self, trials: TrialSet, viewing: Viewing) -> State:
        enrolment = trials.enrolment
        assert enrolment is not None
        assert isinstance(enrolment.dataset, Population)
        view = viewing(self.spec.using, enrolment)
        if not len(features := view.values[view.sound]):
            raise InputError(f"no client could enrol: {view.faults.reasons[0] if view.faults else 'there are none'}")
        scaler = fit_scaler(features, self.spec.scale == "standard")
        clients, owners, counts = np.unique(enrolment.truth[view.sound], return_inverse=True, return_counts=True)
        sums = np.zeros((len(clients), features.shape[1]))
        np.add.at(sums, owners, self._normal(scale(scaler, features)))
        return {
            **scaler,
            "templates": self._normal(sums / counts[:, None]),
            "clients": [enrolment.dataset.names[client] for client in clients],
            "columns": [CLAIMED],
            "sign": 1 if isinstance(self.spec, Cosine) else -1,
        }

    def score(self, state: State, sample: Sample, viewing: Viewing) -> tuple[Floats, Faults | None]:
        trials, claims = sample.dataset, _claims(state["clients"], sample)
        probes = trials.probes.take(sample.rows) if isinstance(trials, TrialSet) and trials.probes else sample
        # An impostor's sample claims every client, and is described once.
        rows, shown = np.unique(probes.rows, return_inverse=True)
        view = viewing(self.spec.using, Sample(probes.dataset, rows))
        features, scores = self._normal(scale(state, view.values)), np.empty(len(sample))
        for run in blocks(len(sample), features.shape[1]):
            ours, theirs = features[shown[run]], state["templates"][claims[run]]
            scores[run] = np.vecdot(ours, theirs) if state["sign"] > 0 else np.linalg.norm(ours - theirs, axis=1)
        strangers = Faults.where(claims < 0, "the claimed person is not enrolled")
        return scores, Faults.first(strangers, view.faults and view.faults.take(shown))

    def _normal(self, features: Floats) -> Floats:
        """For cosines, of unit length. A vector of zeros stays one, and resembles nothing."""
        if not isinstance(self.spec, Cosine):
            return features
        return np.asarray(features / np.maximum(np.linalg.norm(features, axis=1, keepdims=True), 1e-300))


def _claims(clients: list[str], sample: Sample) -> Ints:
    """The place of each row's claimed person among the clients; −1 for anyone else."""
    places = {name: place for place, name in enumerate(clients)}
    codes, names = sample.dataset.remember(CLAIMED, lambda: sample.dataset.table.labels(CLAIMED, clients))
    return np.array([*(places.get(name, -1) for name in names), -1]).take(codes[sample.rows])
