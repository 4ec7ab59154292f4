"""Steps that settle or route rows without looking at evidence."""

from collections.abc import Iterable
from typing import Literal

from demur_dsl.diagnostics import Diagnostic
from demur_dsl.node import Node
from demur_dsl.operators.base import Element, Flow, Step, Steps, argument, operator
from demur_dsl.scope import Scope

Condition = Literal["boundary", "negative", "imprecise"]


@operator
class Defer(Step):
    """Leaves every row that reaches it for someone else."""

    op: Literal["defer"] = "defer"

    def passes(self, flow: Flow) -> Iterable[Flow]:
        return ()


@operator
class Answer(Step):
    """Settles every row that reaches it with one answer."""

    op: Literal["answer"] = "answer"
    answers = True
    element: Element = argument("a class or an element")

    @property
    def over(self) -> str:
        return "D^Θ" if any(len(term) > 1 for term in self.element) else "2^Θ"

    def passes(self, flow: Flow) -> Iterable[Flow]:
        return ()

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        return scope.impossible(self, "element", self.over, self.element)


class Branch(Node):
    condition: Condition
    steps: Steps

    def takes(self, flow: Flow) -> bool:
        return self.condition in flow


@operator
class When(Step):
    """Sends each row into the first branch whose condition it meets; the others pass by."""

    op: Literal["when"] = "when"
    branches: tuple[Branch, ...]

    @property
    def chains(self) -> tuple[tuple[Step, ...], ...]:
        return tuple(branch.steps for branch in self.branches)
