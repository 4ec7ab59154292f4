"""Gathers a file's statements into a plan, and goes on past a fault so as to report them all."""

from typing import Any

from demur_dsl.binding.chains import Chains
from demur_dsl.binding.clauses import bind_expectation, bind_labels, bind_overlap
from demur_dsl.binding.names import DEFAULT_FEATURES, Names
from demur_dsl.binding.policies import bind_policies
from demur_dsl.binding.statements import Statements
from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.data import Columns
from demur_dsl.operators.evidence import GivenMasses, Svm
from demur_dsl.operators.study import Folds, Split
from demur_dsl.operators.verification import Cosine
from demur_dsl.plan import Evidence, Features, Plan
from demur_dsl.syntax.tree import Statement

GIVEN = "given"
"""The evidence of a lone sentence: the masses that it is applied to."""


class Binder:
    def __init__(self, statements: Statements, sentence: bool) -> None:
        self._statements, self.params = statements, statements.params
        self._default = Evidence(name=GIVEN, steps=(GivenMasses(),)) if sentence else None
        self._learner = Cosine() if statements.opens_with("study", "lausanne") else Svm()
        self._of_trials = statements.opens_with("data", "trials")
        usual = [GIVEN] if sentence else [] if self._of_trials else [self._learner.op]
        self.names = Names(self._statements["features"], self._statements["evidence"] or usual, self._of_trials)
        self._chains = Chains(self.names, self.params)

    def plan(self) -> Plan:
        each = self._statements.each
        parts: dict[str, Any] = {"data": each("data", self._chains.data)}
        spans = {}
        for word in ("classes", "unknown", "overlap"):
            for bound in each(word, self._clause):
                parts[word], spans[word] = bound, self._statements[word][word].span
        parts["features"] = each("features", self._chains.features)
        if not self._statements["features"]:
            parts["features"] = [Features(name=DEFAULT_FEATURES, extractor=Columns())]
        parts["evidence"] = each("evidence", self._chains.evidence) if self._statements["evidence"] else self._usual()
        parts["policies"] = bind_policies(self._statements, self._chains)
        parts["evidence"] += self.names.scores.values()
        parts["features"] += self.names.own_views.values()
        for steps in each(
            "scan", lambda kind, statement: self._chains.bind(statement.chain, kind, self.params.resolve)
        ):
            parts["scan"] = steps
        split = Split() if self._statements["data"].keys() - {"all"} else Folds()
        parts["study"] = next(iter(each("study", lambda _, statement: self._chains.single(statement))), split)
        parts["expectations"] = each("expect", lambda _, statement: bind_expectation(statement, self.params))
        plan = Plan(**parts)
        return plan.located(next(iter(spans.values())), spans) if spans else plan

    def _clause(self, word: str, statement: Statement) -> Any:
        if word == "overlap":
            return bind_overlap(statement, self.params)
        classes = bind_labels(statement)
        return classes if word == "classes" else [each.name for each in classes]

    def _usual(self) -> list[Evidence]:
        """The evidence of a file that declares none."""
        if self._default or self._of_trials:
            return [self._default] if self._default else []
        if len(self.names.features) > 1:
            span = list(self._statements["features"].values())[1].keyword.span
            hint = f"say which it uses: `evidence {self._learner.op} using {' + '.join(self.names.features)}`"
            self._statements.diagnostics.append(
                Diagnostic(Code.AMBIGUOUS, "there are several features and no evidence", span, hint)
            )
        return [Evidence(name=self._learner.op, steps=(self._learner.replace(using=tuple(self.names.features)),))]
