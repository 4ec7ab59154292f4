"""Evidence that starts from a score: thresholds read the score, and every other step its calibrated masses."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from demur.arrays import Floats
from demur.belief.masses import Masses
from demur.belief.status import Status
from demur.data.dataset import Dataset, Sample
from demur.data.trials import TrialSet
from demur.data.trials.similarity import Scored, Similarity
from demur.evidence.base import Spec, Weigher
from demur.faults import Faults
from demur.features.base import View, read_columns
from demur.registry import implements
from demur.setting import State
from demur.verification.calibration import calibrate
from demur.verification.curve import Curve
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import suggest
from demur_dsl.operators.base import Reading
from demur_dsl.operators.trisect import Trisect
from demur_dsl.operators.verification import SCORE, Score, Threshold

Viewing = Callable[[Sequence[str], Sample], View]
"""Gives some joined features of some rows."""

_SUREST = 300
"""Log-odds beyond this would round a mass to 0, and two systems that disagree would be in total conflict."""


class Scorer(Weigher[Spec], ABC):
    @abstractmethod
    def prepare(self, trials: TrialSet, viewing: Viewing) -> State:
        """What scoring needs, and the `sign` that makes a similarity of a score."""

    @abstractmethod
    def score(self, state: State, sample: Sample, viewing: Viewing) -> tuple[Floats, Faults | None]: ...

    def fit(self, training: Sample, viewing: Viewing) -> State:
        if not isinstance(training.dataset, TrialSet):
            raise PolicyError(self.spec.say(Code.DATA, "these rows are not trials", "read them with `data trials`"))
        state = self.prepare(training.dataset, viewing)
        # With no dev trials the test ones may show that the scores are upside down, and nothing else.
        shown = training if len(training) else training.dataset.everything()
        curve = self._similarity(state, shown, viewing)[0].curve(shown.truth)
        if has_both := len(curve.genuine) and len(curve.impostor):
            self.check(state, curve, training.dataset)
        if not (has_both and len(training)) and self._is_read_as_masses():
            message = "scores become masses on dev trials of both kinds, and there are none"
            raise PolicyError(self.spec.say(Code.DATA, message, 'add `data dev = trials "..."`'))
        slope, offset = calibrate(curve) if has_both and len(training) else (0.0, 0.0)
        return {**state, "slope": slope, "offset": offset}

    def check(self, state: State, curve: Curve, trials: Dataset) -> None:
        """Refuses scores that cannot be what they are declared to be."""

    def weigh(self, state: State, sample: Sample, viewing: Viewing) -> Masses:
        found, faults = self._similarity(state, sample, viewing)
        with np.errstate(over="ignore"):
            odds = np.exp((state["slope"] * np.nan_to_num(found.values) + state["offset"]).clip(-_SUREST, _SUREST))
        return Scored.beside(self.masses(np.array([odds / (1 + odds), 1 / (1 + odds)]), Status(faults)), found)

    def _similarity(self, state: State, sample: Sample, viewing: Viewing) -> tuple[Similarity, Faults | None]:
        scores, faults = self.score(state, sample, viewing)
        values = state["sign"] * (np.where(faults.codes > 0, np.nan, scores) if faults else scores)
        return Similarity(values, state["sign"]), faults

    def _is_read_as_masses(self) -> bool:
        plan = self.setting.plan

        def needs(step: Reading) -> bool:
            chain = [part for evidence in plan.lineage(step.using) for part in evidence.steps]
            takes_scores = isinstance(step, Threshold) or (isinstance(step, Trisect) and step.by == "score")
            return self.spec in chain and (len(chain) > 1 or not takes_scores)

        return any(needs(step) for policy in plan.policies for step in policy.readings)


@implements(Score)
class ScoreReader(Scorer[Score]):
    def prepare(self, trials: TrialSet, viewing: Viewing) -> State:
        name, table = trials.score if self.spec.column == SCORE else self.spec.column, trials.table
        if (column := table.find(name)) is None or column in trials.roles:
            others = [each for each in (*table.columns, *(e.name for e in self.setting.plan.evidence)) if each != name]
            hint = suggest(name, (each for each in dict.fromkeys(others) if each not in trials.roles))
            message = f"{table.name} has no column of scores called `{name}`"
            raise PolicyError(self.spec.say(Code.DATA, message, f"name one after `using`: {hint}", at="column"))
        return {"columns": [column], "sign": -1 if column in trials.distances else 1}

    def score(self, state: State, sample: Sample, viewing: Viewing) -> tuple[Floats, Faults | None]:
        values, faults = read_columns(sample, state["columns"])
        reasons = tuple(f"failed capture: {reason}" for reason in faults.reasons) if faults else ()
        return values[:, 0], faults and Faults(faults.codes, reasons)

    def check(self, state: State, curve: Curve, trials: Dataset) -> None:
        if (found := curve.at_eer()).looks_reversed:
            (column,) = state["columns"]
            message = f"{trials.table.name}: by `{column}`, impostors match better than genuine trials"
            hint = f"if low scores are better, add `with distances=true` or `distances=[{column}]` to the `data`"
            hint = hint if state["sign"] > 0 else "if high scores are better, leave this column out of `distances`"
            raise PolicyError(self.spec.say(Code.DATA, f"{message} (EER {found.hter:.0%})", hint))
