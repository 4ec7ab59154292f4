"""The names that a file declares, and what a step means when it leaves out `using`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import closest, listing, suggest
from demur_dsl.operators.base import Operator, Reading, operators
from demur_dsl.operators.evidence import Learner, Source
from demur_dsl.operators.verification import SCORE, Score
from demur_dsl.plan import Evidence, Features
from demur_dsl.syntax.tree import Atom, Call

DEFAULT_FEATURES = "columns"


class Names:
    def __init__(self, features: Iterable[str], evidence: Iterable[str], of_trials: bool = False) -> None:
        self.features, self.evidence = list(features) or [DEFAULT_FEATURES], list(evidence)
        self._of_trials = of_trials
        self.scores: dict[str, Evidence] = {}
        """With trials, a name that no evidence has is that of a column of scores."""
        self.own_views: dict[str, Features] = {}
        """The features that evidence brings with it."""

    def link(self, operator: Operator) -> Operator:
        """The operator with its `using` filled in, if every name in it is declared."""
        if isinstance(operator, Learner) and not operator.using and (view := operator.own_view):
            name = " ".join(map(str, view.model_dump(exclude={"cost"}).values()))
            self.own_views[name] = Features(name=name, extractor=view)
            return operator.replace(using=(name,))
        if isinstance(operator, Learner):
            views = operator.using or (self._only(operator, self.features, "features"),)
            self._require(operator, "using", views, self.features, "features")
            return operator.replace(using=views)
        if isinstance(operator, Source):
            self._require_evidence(operator, next(iter(operator.places()), ""), operator.inputs)
        if not isinstance(operator, Reading) or operator.reads == "nothing":
            return operator
        if operator.reads == "evidence":
            name = operator.using or self._only(operator, self.evidence or [SCORE], "evidence")
            self._require_evidence(operator, "using", [name])
        else:
            fewest = self.evidence if self.own_views else min(self.features, self.evidence or self.features, key=len)
            name = operator.using or self._only(operator, fewest, "features")
            self._require(operator, "using", [name], self.features + self.evidence, "features or evidence")
        return operator.replace(using=name)

    def reference(self, head: Call, owner: str) -> Call:
        """A lone word at the start of some evidence, which may be the name of other evidence."""
        word = head.operator
        if word.text == owner or word.text not in self.evidence:
            built_in = operators("evidence", word.word)
            others = [name for name in self.evidence if name != owner]
            if word.word in built_in or closest(word.text, [*others, *built_in]) not in {*others} - {*built_in}:
                return head
        return Call(head.span, Atom(head.span, "evidence"), (word,), ())

    @staticmethod
    def _only(operator: Operator, names: list[str], kind: str) -> str:
        if len(names) != 1:
            message = f"`{operator.op}` could use {listing(names)}"
            raise PolicyError(operator.say(Code.AMBIGUOUS, message, f"say which {kind}: `using {names[0]}`"))
        return names[0]

    def _require_evidence(self, operator: Operator, field: str, used: Sequence[str]) -> None:
        for name in (name for name in used if self._of_trials and name not in {*self.evidence, *self.features}):
            score, span = Score(column=name), operator.span(field)
            self.scores.setdefault(name, Evidence(name=name, steps=(score.located(span) if span else score,)))
        self._require(operator, field, used, [*self.evidence, *self.scores], "evidence")

    def _require(self, operator: Operator, field: str, used: Iterable[str], known: list[str], kind: str) -> None:
        faults = []
        for name in (name for name in used if name not in known):
            other = "features" if name in self.features else "evidence" if name in self.evidence else None
            said = operator.misspelt(Code.UNKNOWN_NAME, f"no {kind} is called `{name}`", name, known, at=field)
            faults.append(replace(said, hint=f"`{name}` is {other}; {suggest('', known)}", fix=()) if other else said)
        if faults:
            raise PolicyError(*faults)
