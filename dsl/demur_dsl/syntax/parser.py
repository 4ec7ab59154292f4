"""Splits a file into statements and parses each alone, so that all of its syntax errors come at once."""

import re
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from lark import Lark, UnexpectedInput

from demur_dsl.diagnostics import Code, Diagnostic, PolicyError, fault
from demur_dsl.errors import suggest
from demur_dsl.source import Source, Span
from demur_dsl.syntax.builder import build
from demur_dsl.syntax.mistakes import explain
from demur_dsl.syntax.tree import Atom, Statement, Syntax, keyword

MAX_NESTING = 32

STATEMENTS = {
    **dict.fromkeys(["data", "features", "evidence", "policy", "study"], "declaration"),
    **dict.fromkeys(["classes", "unknown", "overlap", "tune", "expect"], "clause"),
    "param": "param",
}
_CONTINUATIONS = {"then", "with", "when", "using", "over", "subject", ")"}
_HEAD = re.compile(r"(\w+|\S)(?:\s+([^\s=\"]+)\s*=)?")
_LINE_WITH_CODE = re.compile(r"^([^\S\n]*)[^\s#]", re.MULTILINE)


def parse_file(source: Source) -> tuple[list[Statement], list[Diagnostic]]:
    statements: list[Statement] = []
    diagnostics: list[Diagnostic] = []
    for span in _statement_spans(source):
        word, name = _head(span)
        try:
            if word.word not in STATEMENTS:
                raise _not_a_statement(word)
            statements.append(_parse(span, STATEMENTS[word.word]))
        except PolicyError as error:
            diagnostics += error.diagnostics
            statements.append(Statement(span, word, name, broken=True))
    return statements, diagnostics


def parse_sentence(source: Source) -> Statement:
    """The steps of one policy, with no statement around them."""
    statement: Statement = _parse(Span(source, 0, len(source.text)), "sentence")
    return statement


def parse_value(source: Source) -> Syntax:
    value: Syntax = _parse(Span(source, 0, len(source.text)), "lone_value")
    return value


def first_words(source: Source) -> list[str]:
    return [keyword(_head(span)[0].text) for span in _statement_spans(source)]


@cache
def _grammar() -> Lark:
    text = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    starts = ["declaration", "clause", "param", "sentence", "lone_value"]
    return Lark(text, parser="lalr", start=starts, propagate_positions=True)


def _parse(span: Span, start: str) -> Any:
    try:
        tree = _grammar().parse(span.text, start=start)
    except UnexpectedInput as error:
        raise PolicyError(explain(error, span)) from None
    brackets = re.findall(r"[()\[\]{}]", re.sub(r'"[^"\n]*"|#.*', "", span.text))
    if max(accumulate(1 if bracket in "([{" else -1 for bracket in brackets), default=0) > MAX_NESTING:
        raise fault(Code.TOO_LARGE, f"brackets are nested more than {MAX_NESTING} deep", span)
    return build(tree, span)


def _statement_spans(source: Source) -> list[Span]:
    """The first line sets the margin, so that a policy may be indented as a whole inside a Python string."""
    lines = list(_LINE_WITH_CODE.finditer(source.text))
    starts = [line.end(1) for line in lines if len(line[1]) <= len(lines[0][1])]
    return [Span(source, start, end) for start, end in pairwise([*starts, len(source.text)])]


def _head(span: Span) -> tuple[Atom, Atom | None]:
    head = _HEAD.match(span.source.text, span.start, span.end)
    assert head
    name = Atom(Span(span.source, *head.span(2)), head[2]) if head[2] else None
    return Atom(Span(span.source, *head.span(1)), head[1]), name


def _not_a_statement(word: Atom) -> PolicyError:
    hint = suggest(word.text, STATEMENTS)
    if word.word in _CONTINUATIONS:
        hint = "indent this line to continue the statement above it"
    elif word.word in {"argmax", "reject"}:
        hint = f"steps belong to a policy: `policy NAME = {word.text} ...`"
    return fault(Code.UNKNOWN_STATEMENT, f"a statement cannot start with `{word.text}`", word.span, hint)
