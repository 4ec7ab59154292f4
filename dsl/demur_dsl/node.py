"""What every part of a plan is: a frozen model that remembers where it was written."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from pydantic import BaseModel, ConfigDict, PrivateAttr

from demur_dsl.advice import find, respell
from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.source import Span


@dataclass(frozen=True)
class Origin:
    """No part of what a plan means: all origins are equal, and JSON leaves them out."""

    span: Span | None = field(default=None, compare=False)
    fields: Mapping[str, Span] = field(default_factory=dict, compare=False)


class Node(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    _origin: Origin = PrivateAttr(default=Origin())

    def located(self, span: Span, fields: Mapping[str, Span] | None = None) -> Self:
        self._origin = Origin(span, fields or {})
        return self

    def span(self, field: str = "") -> Span | None:
        """Where a field was written, or else the whole node."""
        return self._origin.fields.get(field, self._origin.span)

    def written(self, field: str) -> bool:
        return field in self._origin.fields

    def say(self, code: Code, message: str, hint: str = "", at: str = "", fix: str | None = None) -> Diagnostic:
        """`fix` is text to put in place of what is marked."""
        span = self.span(at)
        return Diagnostic(code, message, span, hint, (span.becomes(fix),) if span and fix is not None else ())

    def misspelt(self, code: Code, message: str, name: str, known: Iterable[str], at: str = "") -> Diagnostic:
        """Marks an unknown name within a field, and offers its close spelling."""
        span = find(name, self.span(at))
        advice = respell(name, known, span)
        return Diagnostic(code, message, span, advice[0], advice[1:])
