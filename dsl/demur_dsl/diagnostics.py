"""What the checker has to say, and how it is shown."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from demur_dsl.errors import DemurError
from demur_dsl.source import Edit, Span

_LONGEST_EXCERPT = 160


class Code(StrEnum):
    """Stable: a code is never renumbered or reused. E is an error and W a warning."""

    SYNTAX = "E101"
    UNKNOWN_STATEMENT = "E102"
    TOO_LARGE = "E103"
    UNREADABLE = "E104"
    UNKNOWN_OPERATOR = "E201"
    UNKNOWN_OPTION = "E202"
    UNKNOWN_NAME = "E203"
    UNKNOWN_CLASS = "E204"
    DUPLICATE = "E205"
    CYCLE = "E206"
    AMBIGUOUS = "E207"
    WRONG_TYPE = "E301"
    OUT_OF_RANGE = "E302"
    MISSING = "E303"
    MISPLACED = "E304"
    ALL_PLAUSIBLE = "E401"
    WIDEST_WINS = "E402"
    NO_SUCH_SPECIFICITY = "E403"
    NEVER_ANSWERS = "E404"
    PAIRWISE_CONFLICT = "E405"
    NO_GOAL = "E406"
    BROKEN_GUARANTEE = "E407"
    CROSSED_THRESHOLDS = "E408"
    DATA = "E501"
    INPUT = "E502"
    NEVER_INTERSECTS = "W401"
    NO_SINGLE_CLASS = "W402"
    UNREACHABLE = "W403"
    UNUSED = "W404"


@dataclass(frozen=True)
class Diagnostic:
    code: Code
    message: str
    span: Span | None
    hint: str = ""
    fix: tuple[Edit, ...] = ()
    """Edits that, made together, do what the hint says."""

    @property
    def is_error(self) -> bool:
        return self.code.startswith("E")

    @property
    def severity(self) -> str:
        return "error" if self.is_error else "warning"

    def to_json(self) -> dict[str, Any]:
        fix = [{**_located(edit.span), "text": edit.text} for edit in self.fix]
        said = {"severity": self.severity, "code": str(self.code), "message": self.message, "hint": self.hint}
        return {**_located(self.span), **said, "fix": fix}

    def __str__(self) -> str:
        heading = f"{self.severity}[{self.code}]: {self.message}"
        lines = [f"{self.span}: {heading}", *_excerpt(self.span)] if self.span else [heading]
        return "\n".join([*lines, f"  hint: {self.hint}"] if self.hint else lines)


class PolicyError(DemurError):
    """Every fault of a policy, in the order of its text."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        self.diagnostics = in_order(diagnostics)
        super().__init__("\n\n".join(map(str, self.diagnostics)))

    def __reduce__(self) -> tuple[Any, ...]:
        return PolicyError, self.diagnostics


def fault(code: Code, message: str, span: Span | None, hint: str = "", *fix: Edit) -> PolicyError:
    return PolicyError(Diagnostic(code, message, span, hint, fix))


def in_order(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Sorted by place, and each once: the policies of a sweep share their faults."""
    unique = {(each.code, each.message, _place(each)): each for each in diagnostics}
    return tuple(sorted(unique.values(), key=_place))


def _place(diagnostic: Diagnostic) -> tuple[str, int]:
    return (diagnostic.span.source.name, diagnostic.span.start) if diagnostic.span else ("", 0)


def _located(span: Span | None) -> dict[str, Any]:
    if span is None:
        return dict.fromkeys(["file", "start", "end"])
    start, end = ({"line": place.line, "column": place.column} for place in (span, span.after))
    return {"file": span.source.name, "start": start, "end": end}


def _excerpt(span: Span) -> list[str]:
    offset = span.column - 1
    line = span.source.text[span.start - offset :].partition("\n")[0].replace("\t", " ")
    skipped = max(offset - _LONGEST_EXCERPT // 2, 0) if len(line) > _LONGEST_EXCERPT else 0
    line, offset = line[skipped : skipped + _LONGEST_EXCERPT], offset - skipped
    marks = "^" * max(_width(line[offset : offset + span.end - span.start]), 1)
    gutter = f"  {span.line}"
    return [f"{gutter} | {line}", f"{' ' * len(gutter)} | {' ' * _width(line[:offset])}{marks}"]


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)
