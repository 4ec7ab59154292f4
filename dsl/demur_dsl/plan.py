"""A checked policy file. It is frozen, independent of any data, and survives a round trip through JSON."""

from collections.abc import Iterator
from typing import Annotated, Literal, TypeVar

from pydantic import SerializeAsAny

from demur_dsl.frame import FREE, Overlap, Terms
from demur_dsl.metrics import METRICS
from demur_dsl.node import Node
from demur_dsl.operators.base import Reading, Steps, registered, walk
from demur_dsl.operators.cutting import Cutter
from demur_dsl.operators.data import Extractor, Loader
from demur_dsl.operators.evidence import Learner, Source
from demur_dsl.operators.projections import Projection
from demur_dsl.operators.scan import ScanStep
from demur_dsl.operators.study import Protocol
from demur_dsl.operators.verification import Lausanne, Score, Trials

_Scan = TypeVar("_Scan", bound=ScanStep)


class Data(Node):
    name: Literal["all", "train", "dev", "test"]
    loader: Annotated[SerializeAsAny[Loader], registered("data")]
    cut: Annotated[SerializeAsAny[Cutter], registered("data")] | None = None


class Class(Node):
    name: str
    labels: tuple[str, ...]
    """The labels in the data that mean this class."""


class Features(Node):
    name: str
    extractor: Annotated[SerializeAsAny[Extractor], registered("features")]
    then: tuple[Annotated[SerializeAsAny[Projection], registered("features")], ...] = ()


class Evidence(Node):
    name: str
    steps: tuple[Annotated[SerializeAsAny[Source], registered("evidence")], ...]


class Constraint(Node):
    metric: str
    relation: Literal["<=", ">="]
    bound: float

    def __str__(self) -> str:
        bound = f"{100 * self.bound:g}%" if METRICS[self.metric].is_share else f"{self.bound:g}"
        return f"{self.metric} {self.relation} {bound}"


class Goal(Node):
    direction: Literal["maximise", "minimise"] = "maximise"
    metric: str = "u65"
    constraints: tuple[Constraint, ...] = ()

    def __str__(self) -> str:
        limits = f" subject to {', '.join(map(str, self.constraints))}" if self.constraints else ""
        return f"{self.direction} {self.metric}{limits}"


class Policy(Node):
    name: str
    family: str
    """The name as declared: `sets`, for `sets[r=0.3]`."""
    swept: tuple[tuple[str, str], ...] = ()
    """What `each` chose for this policy: the option, and the value as text."""
    steps: Steps
    goal: Goal | None = None

    @property
    def has_levels(self) -> bool:
        return any(step.routes for step in walk(self.steps))

    @property
    def oracle(self) -> bool:
        return any(step.oracle for step in walk(self.steps))

    @property
    def readings(self) -> list[Reading]:
        return [step for step in walk(self.steps) if isinstance(step, Reading) and step.reads != "nothing"]


class Expectation(Node):
    policy: str
    masses: tuple[tuple[Terms, float], ...]
    outcome: Literal["decided", "rejected", "deferred"]
    answer: Terms = ()


class Plan(Node):
    data: tuple[Data, ...] = ()
    classes: tuple[Class, ...] = ()
    unknown: tuple[str, ...] = ()
    overlap: Overlap = FREE
    features: tuple[Features, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    policies: tuple[Policy, ...] = ()
    scan: tuple[Annotated[SerializeAsAny[ScanStep], registered("scan")], ...] = ()
    study: Annotated[SerializeAsAny[Protocol], registered("study")]
    expectations: tuple[Expectation, ...] = ()

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.classes)

    @property
    def cut(self) -> Cutter | None:
        """How images become rows, if a row is not a whole image."""
        return next((each.cut for each in self.data if each.cut), None)

    @property
    def verifies(self) -> bool:
        """Its rows are trials, whether it reads them or makes them."""
        parts = [self.study, *(each.loader for each in self.data), *(each.steps[0] for each in self.evidence)]
        return any(isinstance(part, Lausanne | Trials | Score) for part in parts)

    @property
    def baseline(self) -> str:
        return self.study.baseline or next((each for each in self.policies if not each.oracle), self.policies[0]).name

    @property
    def compared(self) -> tuple[str, str]:
        """The metrics on which policies are tested against the baseline."""
        return self.study.metric, "error"

    def is_learned(self, policy: Policy) -> bool:
        """Whether its decisions depend on training rows at all."""
        return any(step.learns or step.guarantees for step in walk(policy.steps)) or any(
            map(self.views_read, policy.readings)
        )

    def scan_step(self, model: type[_Scan]) -> _Scan | None:
        return next((step for step in self.scan if isinstance(step, model)), None)

    def find_evidence(self, name: str | None) -> Evidence | None:
        return next((each for each in self.evidence if each.name == name), None)

    def lineage(self, *names: str | None) -> Iterator[Evidence]:
        """Some evidence and all that it is made from, each once."""
        waiting, seen = list(names), set()
        while waiting:
            if (name := waiting.pop(0)) not in seen and (evidence := self.find_evidence(name)):
                seen.add(name)
                waiting += evidence.steps[0].inputs
                yield evidence

    def views(self, name: str | None) -> tuple[str, ...]:
        """The features behind some evidence."""
        heads = (evidence.steps[0] for evidence in self.lineage(name))
        return tuple(dict.fromkeys(view for head in heads if isinstance(head, Learner) for view in head.using))

    def views_read(self, step: Reading) -> tuple[str, ...]:
        """The features that a row needs at a step."""
        if step.reads == "features" and any(each.name == step.using for each in self.features):
            return (str(step.using),)
        return self.views(step.using)
