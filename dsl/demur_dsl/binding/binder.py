"""Gathers a file's statements into a plan, and goes on past a fault so as to report them all."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from demur_dsl.advice import respell
from demur_dsl.binding.calls import Resolve, bind_call
from demur_dsl.binding.clauses import bind_expectation, bind_goal, bind_labels, bind_overlap
from demur_dsl.binding.names import DEFAULT_FEATURES, Names
from demur_dsl.binding.overrides import param_values
from demur_dsl.binding.params import Params
from demur_dsl.binding.sweeps import Sweep
from demur_dsl.binding.values import read
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError, fault
from demur_dsl.operators.base import walk
from demur_dsl.operators.cutting import Cutter
from demur_dsl.operators.data import Columns
from demur_dsl.operators.evidence import GivenMasses, Svm
from demur_dsl.operators.flow import Branch, Condition, When
from demur_dsl.operators.projections import Projection
from demur_dsl.operators.study import Folds, Split
from demur_dsl.operators.verification import Cosine
from demur_dsl.plan import Data, Evidence, Features, Goal, Plan, Policy
from demur_dsl.source import Span
from demur_dsl.syntax.tree import Branches, Call, Chain, Statement

MAX_POLICIES = 5000
GIVEN = "given"
"""The evidence of a lone sentence: the masses that it is applied to."""


class Binder:
    def __init__(self, statements: Sequence[Statement], overrides: Mapping[str, object], sentence: bool) -> None:
        self.diagnostics: list[Diagnostic] = []
        self._statements: dict[str, dict[str, Statement]] = defaultdict(dict)
        for statement in statements:
            self._declare(statement)
        declared = self._statements["param"]
        self.params = Params(param_values(declared, overrides), {name: each.faults for name, each in declared.items()})
        self._room = MAX_POLICIES
        self._overflow: Span | None = None
        self._default = Evidence(name=GIVEN, steps=(GivenMasses(),)) if sentence else None
        self._learner = Cosine() if self._opens_with("study", "lausanne") else Svm()
        self._of_trials = self._opens_with("data", "trials")
        usual = [GIVEN] if sentence else [] if self._of_trials else [self._learner.op]
        self.names = Names(self._statements["features"], self._statements["evidence"] or usual, self._of_trials)

    def plan(self) -> Plan:
        parts: dict[str, Any] = {"data": self._each("data", self._data)}
        spans = {}
        for word in ("classes", "unknown", "overlap"):
            for bound in self._each(word, self._clause):
                parts[word], spans[word] = bound, self._statements[word][word].span
        parts["features"] = self._each("features", self._features)
        if not self._statements["features"]:
            parts["features"] = [Features(name=DEFAULT_FEATURES, extractor=Columns())]
        parts["evidence"] = self._each("evidence", self._evidence) if self._statements["evidence"] else self._usual()
        self._goals = self._bind_goals()
        parts["policies"] = [policy for family in self._each("policy", self._policies) for policy in family]
        parts["evidence"] += self.names.scores.values()
        parts["features"] += self.names.own_views.values()
        for steps in self._each(
            "scan", lambda kind, statement: self._chain(statement.chain, kind, self.params.resolve)
        ):
            parts["scan"] = steps
        split = Split() if self._statements["data"].keys() - {"all"} else Folds()
        parts["study"] = next(iter(self._each("study", lambda _, statement: self._single(statement))), split)
        parts["expectations"] = self._each("expect", lambda _, statement: bind_expectation(statement, self.params))
        plan = Plan(**parts)
        return plan.located(next(iter(spans.values())), spans) if spans else plan

    def declares(self, word: str, name: str | None = None) -> bool:
        """Whether it was written, though it may have failed to bind."""
        return name in self._statements[word] if name else bool(self._statements[word])

    def unused_params(self) -> Iterator[Diagnostic]:
        for name, statement in self._statements["param"].items():
            if name not in self.params.used and statement.name:
                yield Diagnostic(Code.UNUSED, f"`{name}` is never used", statement.name.span, f"as in `r={name}`")

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except PolicyError as error:
            self.diagnostics += map(self.params.advise, error.diagnostics)

    def _declare(self, statement: Statement) -> None:
        word = statement.keyword.word
        name = str(id(statement)) if word in {"tune", "expect"} else "all" if word == "data" else word
        if statement.name and word in {"data", "features", "evidence", "policy", "param"}:
            name = statement.name.word if word == "data" else statement.name.text
        elif word in {"features", "evidence"} and statement.chain and isinstance(statement.chain[0], Call):
            name = statement.chain[0].operator.word
        if (first := self._statements[word].setdefault(name, statement)) is not statement and not statement.broken:
            label = f"{word} {name}" if statement.name else word
            elsewhere = "" if first.span.source is statement.span.source else f" of {first.span.source.name}"
            hint = f"the first is on line {first.span.line}{elsewhere}"
            if word in {"features", "evidence", "policy"}:
                hint += f"; give each its own name: `{word} NAME = ...`"
            span = (statement.name or statement.keyword).span
            self.diagnostics.append(Diagnostic(Code.DUPLICATE, f"`{label}` is declared twice", span, hint))

    def _opens_with(self, word: str, operator: str) -> bool:
        heads = (each.chain[0] for each in self._statements[word].values() if each.chain)
        return any(isinstance(head, Call) and head.operator.word == operator for head in heads)

    def _each(self, word: str, bind: Any) -> list[Any]:
        bound = []
        for name, statement in self._statements[word].items():
            with self._reporting():
                bound += [] if statement.broken else [bind(name, statement)]
        return bound

    def _clause(self, word: str, statement: Statement) -> Any:
        if word == "overlap":
            return bind_overlap(statement, self.params)
        classes = bind_labels(statement)
        return classes if word == "classes" else [each.name for each in classes]

    def _single(self, statement: Statement) -> Any:
        first, *more = statement.chain
        bound = self._chain((first,), statement.keyword.word, self.params.resolve)[0]
        if more:
            raise fault(Code.MISPLACED, f"nothing can follow `{bound.op}`", more[0].span, "remove this step")
        return bound

    def _data(self, name: Any, statement: Statement) -> Data:
        if statement.name and name not in {"train", "dev", "test"}:
            message = "data is named `train`, `dev` or `test`, or not at all"
            raise fault(
                Code.UNKNOWN_NAME,
                message,
                statement.name.span,
                *respell(statement.name.text, ["train", "dev", "test"], statement.name.span),
            )
        loader, *rest = self._chain(statement.chain, "data", self.params.resolve)
        if isinstance(loader, Cutter):
            hint = f'write `data images "folder" then {loader.op} {loader.size}`'
            raise PolicyError(loader.say(Code.MISPLACED, f"`{loader.op}` needs images before it", hint))
        cut = rest.pop(0) if rest and isinstance(rest[0], Cutter) else None
        if rest:
            message = f"`{rest[0].op}` cannot follow `{(cut or loader).op}`"
            raise PolicyError(rest[0].say(Code.MISPLACED, message, "remove this step"))
        return Data(name=name, loader=loader, cut=cut).located(statement.span)

    def _features(self, name: str, statement: Statement) -> Features:
        steps = self._chain(statement.chain, "features", self.params.resolve)
        head, *rest = (Columns(), *steps) if isinstance(steps[0], Projection) else steps
        for step in (step for step in rest if not isinstance(step, Projection)):
            hint = "only `pca` and `lda` can; give it a name of its own, and join the views with `+`"
            raise PolicyError(step.say(Code.MISPLACED, f"`{step.op}` cannot follow other features", hint))
        return Features(name=name, extractor=head, then=tuple(rest)).located((statement.name or statement.keyword).span)

    def _evidence(self, name: str, statement: Statement) -> Evidence:
        head, *rest = statement.chain
        if isinstance(head, Call) and not head.items and not head.options:
            head = self.names.reference(head, name)
        steps = self._chain((head, *rest), "evidence", self.params.resolve)
        return Evidence(name=name, steps=steps).located((statement.name or statement.keyword).span)

    def _usual(self) -> list[Evidence]:
        """The evidence of a file that declares none."""
        if self._default or self._of_trials:
            return [self._default] if self._default else []
        if len(self.names.features) > 1:
            span = list(self._statements["features"].values())[1].keyword.span
            hint = f"say which it uses: `evidence {self._learner.op} using {' + '.join(self.names.features)}`"
            self.diagnostics.append(
                Diagnostic(Code.AMBIGUOUS, "there are several features and no evidence", span, hint)
            )
        return [Evidence(name=self._learner.op, steps=(self._learner.replace(using=tuple(self.names.features)),))]

    def _bind_goals(self) -> dict[str, Goal]:
        goals: dict[str, Goal] = {}
        for written, goal in self._each("tune", lambda _, statement: bind_goal(statement, self.params)):
            with self._reporting():
                if (name := read(written, str, "`tune`")) not in (known := self._statements["policy"]):
                    raise fault(
                        Code.UNKNOWN_NAME,
                        f"no policy is called `{name}`",
                        written.span,
                        *respell(name, known, written.span),
                    )
                if goals.setdefault(name, goal) is not goal:
                    raise fault(Code.DUPLICATE, f"`{name}` is tuned twice", written.span, "keep one goal")
        return goals

    def _policies(self, family: str, statement: Statement) -> list[Policy]:
        sweep, policies = Sweep(self.params), []
        for _ in sweep:
            self._room -= 1
            if self._room < 0:
                self._overflow = self._overflow or statement.span
                raise fault(
                    Code.TOO_LARGE,
                    f"a file makes at most {MAX_POLICIES:,} policies",
                    self._overflow,
                    "sweep over fewer values",
                )
            steps = self._chain(statement.chain, "policy", sweep.resolve)
            values = ", ".join(f"{label}={value}" for label, value in sweep.chosen)
            name = f"{family}[{values}]" if values else family
            policy = Policy(name=name, family=family, swept=sweep.chosen, steps=steps, goal=self._goals.get(family))
            policies.append(policy.located((statement.name or statement.keyword).span))
        return [each for each in policies if not any(step.contradictory for step in walk(each.steps))] or policies[:1]

    def _chain(self, chain: Chain, kind: str, resolve: Resolve) -> tuple[Any, ...]:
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
            Branch(condition=read(word, Condition, "`when`"), steps=self._chain(chain, kind, resolve)).located(
                word.span
            )
            for word, chain in step.branches
        )
        return When(branches=tuple(branches)).located(step.span)
