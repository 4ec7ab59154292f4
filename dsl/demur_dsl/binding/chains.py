"""Binds the steps of a statement, and puts together those of data, features and evidence."""

from typing import Any

from demur_dsl.advice import respell
from demur_dsl.binding.calls import Resolve, bind_call
from demur_dsl.binding.names import Names
from demur_dsl.binding.params import Params
from demur_dsl.binding.values import read
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError, fault
from demur_dsl.operators.cutting import Cutter
from demur_dsl.operators.data import Columns
from demur_dsl.operators.flow import Branch, Condition, When
from demur_dsl.operators.projections import Projection
from demur_dsl.plan import Data, Evidence, Features
from demur_dsl.syntax.tree import Branches, Call, Chain, Statement


class Chains:
    def __init__(self, names: Names, params: Params) -> None:
        self.names, self.params = names, params

    def data(self, name: Any, statement: Statement) -> Data:
        if statement.name and name not in {"train", "dev", "test"}:
            message = "data is named `train`, `dev` or `test`, or not at all"
            advice = respell(statement.name.text, ["train", "dev", "test"], statement.name.span)
            raise fault(Code.UNKNOWN_NAME, message, statement.name.span, *advice)
        loader, *rest = self.bind(statement.chain, "data", self.params.resolve)
        if isinstance(loader, Cutter):
            hint = f'write `data images "folder" then {loader.op} {loader.size}`'
            raise PolicyError(loader.say(Code.MISPLACED, f"`{loader.op}` needs images before it", hint))
        cut = rest.pop(0) if rest and isinstance(rest[0], Cutter) else None
        if rest:
            message = f"`{rest[0].op}` cannot follow `{(cut or loader).op}`"
            raise PolicyError(rest[0].say(Code.MISPLACED, message, "remove this step"))
        return Data(name=name, loader=loader, cut=cut).located(statement.span)

    def features(self, name: str, statement: Statement) -> Features:
        steps = self.bind(statement.chain, "features", self.params.resolve)
        head, *rest = (Columns(), *steps) if isinstance(steps[0], Projection) else steps
        for step in (step for step in rest if not isinstance(step, Projection)):
            hint = "only `pca` and `lda` can; give it a name of its own, and join the views with `+`"
            raise PolicyError(step.say(Code.MISPLACED, f"`{step.op}` cannot follow other features", hint))
        return Features(name=name, extractor=head, then=tuple(rest)).located((statement.name or statement.keyword).span)

    def evidence(self, name: str, statement: Statement) -> Evidence:
        head, *rest = statement.chain
        if isinstance(head, Call) and not head.items and not head.options:
            head = self.names.reference(head, name)
        steps = self.bind((head, *rest), "evidence", self.params.resolve)
        return Evidence(name=name, steps=steps).located((statement.name or statement.keyword).span)

    def single(self, statement: Statement) -> Any:
        first, *more = statement.chain
        bound = self.bind((first,), statement.keyword.word, self.params.resolve)[0]
        if more:
            raise fault(Code.MISPLACED, f"nothing can follow `{bound.op}`", more[0].span, "remove this step")
        return bound

    def bind(self, chain: Chain, kind: str, resolve: Resolve) -> tuple[Any, ...]:
        steps: list[Any] = []
        faults: list[Diagnostic] = []
        for step in chain:
            try:
                if isinstance(step, Branches):
                    steps.append(self._when(step, kind, resolve))
                else:
                    steps.append(self.names.link(bind_call(step, kind, resolve)))
            except PolicyError as error:
                faults += error.diagnostics
        if faults:
            raise PolicyError(*faults)
        return tuple(steps)

    def _when(self, step: Branches, kind: str, resolve: Resolve) -> Any:
        if kind != "policy":
            raise fault(Code.MISPLACED, "`when` belongs in a policy", step.span)
        branches = (
            Branch(condition=read(word, Condition, "`when`"), steps=self.bind(chain, kind, resolve)).located(word.span)
            for word, chain in step.branches
        )
        return When(branches=tuple(branches)).located(step.span)
