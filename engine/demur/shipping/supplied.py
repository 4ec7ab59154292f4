"""Evidence from an estimator that Python code hands over. No policy text can name these operators."""

from typing import Any, Literal

import numpy as np
from sklearn.base import clone

from demur.arrays import Floats, Ints
from demur.belief.masses import Masses
from demur.data.dataset import Dataset, Sample
from demur.evidence.base import Examples, Weigher
from demur.evidence.classifier import EstimatorLearner, calibrate
from demur.features.base import View, Viewer, read_columns
from demur.registry import implementation, implements
from demur.setting import State
from demur_dsl.operators.data import Extractor
from demur_dsl.operators.evidence import Learner, Source
from demur_dsl.plan import Evidence, Features, Plan


class AllColumns(Extractor):
    """Ids too: the estimator gets what its caller gave."""

    op: Literal["all columns"] = "all columns"


class Supplied(Learner):
    op: Literal["supplied"] = "supplied"
    name: str
    estimator: Any
    prefit: bool
    labels: Any
    """The classes, as the caller spells them."""
    template: Any
    """The caller's data frame without its rows; None for an array."""


class SuppliedProbabilities(Source):
    """A fitted estimator's probabilities are given evidence: no row need be kept from it, so all can calibrate."""

    op: Literal["supplied probabilities"] = "supplied probabilities"
    of: Supplied


def supplying(plan: Plan, estimator: Any, prefit: bool, labels: Any, template: Any) -> Plan:
    """The plan with the estimator in place of its default evidence."""
    view = Features(name="X", extractor=AllColumns())
    learner = Supplied(
        name=type(estimator).__name__,
        using=(view.name,),
        scale="none",
        estimator=estimator,
        prefit=prefit,
        labels=labels,
        template=template,
    )
    source = SuppliedProbabilities(of=learner) if prefit and hasattr(estimator, "predict_proba") else learner
    evidence = Evidence(name=plan.evidence[0].name, steps=(source,))
    return plan.model_copy(update={"features": (*plan.features, view), "evidence": (evidence,)})


@implements(AllColumns)
class _AllColumnsViewer(Viewer[AllColumns]):
    def fit(self, training: Sample) -> State:
        return {"columns": list(training.dataset.table.columns)}

    def extract(self, state: State, sample: Sample) -> View:
        return read_columns(sample, state["columns"])


@implements(Supplied)
class _SuppliedLearner(EstimatorLearner):
    spec: Supplied  # type: ignore[assignment]

    @property
    def as_given(self) -> State:
        return {"estimator": self.spec.estimator, "present": np.arange(self.frame.size)}

    def fit(self, examples: Examples) -> State:
        if not self.spec.prefit:
            return super().fit(examples)
        scores = self.scores(self.spec.estimator, examples.features)
        return {**self.as_given, "sharpness": calibrate([(scores, examples.truth)])}

    def refit(self, examples: Examples, whole: State) -> State:
        return whole if self.spec.prefit else super().refit(examples, whole)

    def unfitted(self) -> Any:
        return clone(self.spec.estimator)

    def inputs(self, features: Floats) -> Any:
        features, template = super().inputs(features), self.spec.template
        return features if template is None else type(template)(dict(zip(template.columns, features.T, strict=True)))

    def labels(self, truth: Ints) -> Any:
        return self.spec.labels[truth]


@implements(SuppliedProbabilities)
class _ProbabilityReader(Weigher[SuppliedProbabilities]):
    def bind(self, dataset: Dataset) -> State:
        return {"columns": list(dataset.table.columns)}

    def read(self, state: State, sample: Sample) -> Masses:
        view, learner = read_columns(sample, state["columns"]), implementation(self.spec.of)(self.spec.of, self.setting)
        masses: Masses = learner.weigh(learner.as_given, view.values)
        return masses.with_faults(view.faults)
