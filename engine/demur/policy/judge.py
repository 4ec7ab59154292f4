"""What a step must do: look at the rows that reach it, and give a verdict on each."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, TypeVar, cast

import numpy as np

from demur.arrays import Bools, Floats, Ints, Rows
from demur.belief.masses import Masses
from demur.belief.rules.conditioning import conditioned
from demur.faults import Faults
from demur.setting import Setting, State
from demur_dsl.frame import Frame
from demur_dsl.operators.base import Reading, Step
from demur_dsl.operators.reject import Reject

if TYPE_CHECKING:
    import polars as pl

    from demur.data.dataset import Sample

Spec = TypeVar("Spec", bound=Step)

Reason = str | Callable[[Ints], "pl.Series"]
"""One text for all rows, or a way to write it for some of those that the step saw. Text is built only if asked for."""


class Readings(Protocol):
    """The evidence on a batch of rows, worked out when a step asks for it."""

    def __len__(self) -> int: ...

    def masses(self, name: str, rows: Rows) -> Masses: ...

    def novelty(self, spec: Reject, rows: Rows) -> tuple[Floats, Faults | None]: ...


@dataclass(eq=False)
class Seen:
    """The rows that reach a step."""

    step: Step
    readings: Readings
    rows: Rows
    allowed: Bools | None = None
    """Classes × rows: those that an oracle has left each row to choose among."""

    def __len__(self) -> int:
        return len(self.readings) if isinstance(self.rows, slice) else len(self.rows)

    @cached_property
    def masses(self) -> Masses:
        assert isinstance(self.step, Reading)
        masses = self.readings.masses(str(self.step.using), self.rows)
        return masses if self.allowed is None else conditioned(masses, self.allowed)

    @property
    def truth(self) -> Ints:
        """For oracles alone, which only a study runs."""
        return cast("Sample", vars(self.readings)["sample"]).truth[self.rows]

    @cached_property
    def novelty(self) -> tuple[Floats, Faults | None]:
        assert isinstance(self.step, Reject)
        return self.readings.novelty(self.step, self.rows)

    @property
    def faults(self) -> Faults | None:
        reads = self.step.reads if isinstance(self.step, Reading) else "nothing"
        return (
            self.masses.status.undecidable if reads == "evidence" else self.novelty[1] if reads == "features" else None
        )


class Answers(NamedTuple):
    frame: Frame
    codes: Ints
    table: Sequence[int]
    """The elements that the codes stand for."""


@dataclass(frozen=True)
class Verdict:
    """`rejected`, `deferred` and `settled` end a row's way; an answer alone does not."""

    reason: Reason
    answers: Answers | None = None
    score: Floats | None = None
    rejected: Bools | None = None
    deferred: Bools | None = None
    settled: Bools | None = None
    boundary: Bools | None = None
    negative: Bools | None = None
    otherwise: tuple[Frame, int] | None = None
    """The answer for a row that ends in this negative region; without one it is rejected."""
    allowed: Bools | None = None


@dataclass(frozen=True)
class Lesson:
    """Held-out training rows that reach a step, and what the rest of the policy makes of them."""

    seen: Seen
    truth: Ints
    answered: Bools
    wrong: Bools
    pilot: Callable[[], Lesson] | None = None
    """Beside a calibration split: other held-out rows, for choices that must not look at that split."""


class Judge(ABC, Generic[Spec]):
    def __init__(self, spec: Spec, setting: Setting, state: State | None = None) -> None:
        self.spec, self.setting = spec, setting
        self.state = self.prepare() if state is None else state
        if tuned := self.state.get("tuned"):
            self.spec = spec.replace(**tuned)

    def prepare(self) -> State:
        """Reads the step's files and refuses what is too large, before any row is seen."""
        return {}

    @property
    def ready(self) -> bool:
        """Until it has learned, rows pass it by."""
        return not self.spec.automatic

    def learn(self, lesson: Lesson) -> State:
        raise NotImplementedError(f"`{self.spec.op}` learns nothing")

    def candidates(self, field: str, seen: Seen) -> Floats:
        """The values that tuning tries for an `auto` field, in ascending order."""
        return np.linspace(0, 1, 51).round(2)

    def tuned(self, field: str, value: float) -> State:
        return {"tuned": {**self.state.get("tuned", {}), field: value}}

    @property
    def learned(self) -> dict[str, float]:
        """What training chose, as users would write it."""
        return dict(self.state.get("tuned", {}))

    @abstractmethod
    def judge(self, seen: Seen) -> Verdict: ...
