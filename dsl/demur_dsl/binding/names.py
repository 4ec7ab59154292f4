"""The names that a file declares, and what a step means when it leaves out `using`."""

from collections.abc import Iterable

from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import listing, suggest
from demur_dsl.operators.base import Operator, Reading
from demur_dsl.operators.evidence import Learner, Source

DEFAULT_FEATURES = "columns"


class Names:
    def __init__(self, features: Iterable[str], evidence: Iterable[str]) -> None:
        self.features, self.evidence = list(features) or [DEFAULT_FEATURES], list(evidence)

    def link(self, operator: Operator) -> Operator:
        """The operator with its `using` filled in, if every name in it is declared."""
        if isinstance(operator, Learner):
            views = operator.using or (self._only(operator, self.features, "features"),)
            self._require(operator, "using", views, self.features, "features")
            return operator.replace(using=views)
        if isinstance(operator, Source):
            self._require(operator, next(iter(operator.places()), ""), operator.inputs, self.evidence, "evidence")
        if not isinstance(operator, Reading) or operator.reads == "nothing":
            return operator
        if operator.reads == "evidence":
            name = operator.using or self._only(operator, self.evidence, "evidence")
            self._require(operator, "using", [name], self.evidence, "evidence")
        else:
            name = operator.using or self._only(operator, min(self.features, self.evidence, key=len), "features")
            self._require(operator, "using", [name], self.features + self.evidence, "features or evidence")
        return operator.replace(using=name)

    @staticmethod
    def _only(operator: Operator, names: list[str], kind: str) -> str:
        if len(names) != 1:
            message = f"`{operator.op}` could use {listing(names)}"
            raise PolicyError(operator.say(Code.AMBIGUOUS, message, f"say which {kind}: `using {names[0]}`"))
        return names[0]

    def _require(self, operator: Operator, field: str, used: Iterable[str], known: list[str], kind: str) -> None:
        faults = []
        for name in (name for name in used if name not in known):
            other = "features" if name in self.features else "evidence" if name in self.evidence else None
            hint = f"`{name}` is {other}; {suggest('', known)}" if other else suggest(name, known)
            faults.append(operator.say(Code.UNKNOWN_NAME, f"no {kind} is called `{name}`", hint, at=field))
        if faults:
            raise PolicyError(*faults)
