"""A file's statements by keyword and name, and the faults that binding them has found."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from demur_dsl.binding.overrides import param_values
from demur_dsl.binding.params import Params
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError
from demur_dsl.syntax.tree import Call, Statement


class Statements:
    def __init__(self, statements: Sequence[Statement], overrides: Mapping[str, object]) -> None:
        self.diagnostics: list[Diagnostic] = []
        self._statements: dict[str, dict[str, Statement]] = defaultdict(dict)
        for statement in statements:
            self._declare(statement)
        declared = self["param"]
        self.params = Params(param_values(declared, overrides), {name: each.faults for name, each in declared.items()})

    def __getitem__(self, word: str) -> dict[str, Statement]:
        """Those that were written, though they may fail to bind."""
        return self._statements[word]

    def each(self, word: str, bind: Any) -> list[Any]:
        bound = []
        for name, statement in self[word].items():
            with self.reporting():
                bound += [] if statement.broken else [bind(name, statement)]
        return bound

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except PolicyError as error:
            self.diagnostics += map(self.params.advise, error.diagnostics)

    def opens_with(self, word: str, operator: str) -> bool:
        heads = (each.chain[0] for each in self[word].values() if each.chain)
        return any(isinstance(head, Call) and head.operator.word == operator for head in heads)

    def unused_params(self) -> Iterator[Diagnostic]:
        for name, statement in self["param"].items():
            if name not in self.params.used and statement.name:
                yield Diagnostic(Code.UNUSED, f"`{name}` is never used", statement.name.span, f"as in `r={name}`")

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
