"""What every part of the engine is told of the problem."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from demur_dsl.frame import EXCLUSIVE, Frame
from demur_dsl.plan import Plan

State = dict[str, Any]
"""What an operator has learned: arrays, JSON values or a scikit-learn estimator. Nothing else can be saved."""


@dataclass(frozen=True, eq=False)
class Setting:
    plan: Plan
    classes: tuple[str, ...]
    folder: Path = Path()
    """Where the plan's paths start."""

    def frame(self, over: str | None = None) -> Frame:
        return Frame.of(self.classes, self.plan.overlap if over == "D^Θ" else EXCLUSIVE)

    @property
    def seed(self) -> int:
        return self.plan.study.seed
