"""A trained policy with all that it needs to decide on new rows, and nothing else."""

from contextlib import nullcontext
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from typing import Any

from threadpoolctl import ThreadpoolController

from demur.belief.masses import Masses
from demur.data.dataset import Dataset, Sample
from demur.data.tables import Table
from demur.policy.decisions import Decisions
from demur.policy.flow import Procedure
from demur.setting import Setting, State
from demur.training.models import Models
from demur.training.readings import OnDemand
from demur_dsl.errors import InputError, closest, listing
from demur_dsl.frame import Frame
from demur_dsl.plan import Plan, Policy

_thread_pools = cache(ThreadpoolController)


@dataclass(frozen=True)
class GoalOutcome:
    goal: str
    feasible: bool
    reached: dict[str, float | None]
    """The metrics that the goal names, on held-out training rows; None where undefined."""

    def __str__(self) -> str:
        values = (f"{name} {'undefined' if each is None else f'{each:.4g}'}" for name, each in self.reached.items())
        verdict = (
            "is met, with" if self.feasible else "is NOT met by any value tried; the nearest, which is kept, gives"
        )
        return f"`{self.goal}` {verdict} {', '.join(values)} on held-out training rows"


@dataclass(frozen=True, eq=False)
class Fitted:
    plan: Plan
    """With one policy, and only the evidence and features that it reads."""
    classes: tuple[str, ...]
    columns: tuple[str, ...]
    """Those that any step could read, in the order of the training table."""
    steps: list[State]
    models: dict[str, State]
    goal: GoalOutcome | None

    def __getstate__(self) -> dict[str, Any]:
        # A procedure knows its steps by their identity, which a copy does not keep.
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def policy(self) -> Policy:
        return self.plan.policies[0]

    @cached_property
    def procedure(self) -> Procedure:
        return Procedure.of(self.policy.steps, Setting(self.plan, self.classes), self.steps)

    @cached_property
    def _models(self) -> Models:
        return Models(self.procedure.setting, None, self.models)

    def readings(self, rows: Table | Masses | Sample) -> OnDemand:
        if isinstance(rows, Sample):
            return OnDemand(self._models, rows)
        source = self._aligned(rows) if isinstance(rows, Masses) else self.bind(rows)
        return OnDemand(self._models, Dataset(source).everything())

    def decide(self, rows: Table | Masses | Sample) -> Decisions:
        # The products are small blocks, on which BLAS's threads mostly wait for each other.
        with _thread_pools().limit(limits=1, user_api="blas") if self.plan.features else nullcontext():
            return self.procedure.run(self.readings(rows)).decisions

    def bind(self, table: Table) -> Table:
        """Makes sure of every column now, though a late step may be the only one to read it."""
        # The matrix of a file may be the one that was trained on, labels and all.
        if not table.named and (table.headed or not all(map(table.find, self.columns))):
            if len(table.columns) != len(self.columns):
                raise InputError(
                    f"{table.name}: the array has {len(table.columns)} columns, and the model takes "
                    f"{len(self.columns)}, in this order: {listing(self.columns, 'and')}"
                )
            return replace(table, cells=table.cells.rename(dict(zip(table.columns, self.columns, strict=True))))
        found = {column: table.find(column) for column in self.columns}
        missing = [column for column, name in found.items() if name is None or (name != column and name in found)]
        if missing and not table.headed:
            table.require(missing[0], "the model")
        if missing:
            # A column that the model reads under its own name is no misspelling of another.
            close = closest(missing[0], set(table.columns) - set(found))
            hint = f"; is `{close}` meant to be `{missing[0]}`?" if close else ""
            raise InputError(f"{table.name}: there is no column {listing(missing)}, which the model needs{hint}")
        return table

    def _aligned(self, masses: Masses) -> Masses:
        if len(self.models) > 1 or self.plan.features:
            raise InputError(f"this model takes a table with {listing(self.columns, 'and')}; masses are not enough")
        if set(masses.classes) != set(self.classes):
            wanted, given = listing(self.classes, "and"), listing(masses.classes, "and")
            raise InputError(f"the model's classes are {wanted}, and these masses have {given}")
        if masses.overlap != self.plan.overlap:
            raise InputError("these masses have another `overlap` than the model; make them with that of its policy")
        return masses.on(Frame.of(self.classes, masses.frame.overlap))
