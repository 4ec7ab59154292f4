"""Splits a file into statements and parses each alone, so that all of its syntax errors come at once."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import lark
from platformdirs import user_cache_path

from demur_dsl.diagnostics import Code, Diagnostic, PolicyError, fault
from demur_dsl.source import Source, Span
from demur_dsl.syntax.builder import Builder, terminal
from demur_dsl.syntax.lexer import CLOSERS, OPENERS, Token, code_of, tokenise
from demur_dsl.syntax.mistakes import CONTINUATIONS, explain, meant_statement, not_a_statement
from demur_dsl.syntax.tree import Atom, Statement, Syntax, keyword

MAX_NESTING = 32
MAX_STATEMENT = 100_000

STATEMENTS = {
    **dict.fromkeys(["data", "features", "evidence", "policy", "scan", "study"], "declaration"),
    **dict.fromkeys(["classes", "unknown", "overlap", "tune", "expect", "use"], "clause"),
    "param": "param",
}
_HEAD = re.compile(r'(//|[^\s=:"(\[#]+|\S)(?:\s+([^\s=:"#]+))?')
_LINE_WITH_CODE = re.compile(r"^([^\S\n]*)[^\s#]", re.MULTILINE)


def parse_file(source: Source) -> tuple[list[Statement], list[Diagnostic]]:
    statements: list[Statement] = []
    diagnostics: list[Diagnostic] = []
    for span in statement_spans(source):
        word, name = _head(span)
        try:
            if word.word not in STATEMENTS:
                raise not_a_statement(word, span, STATEMENTS)
            statements.append(_parse(span, STATEMENTS[word.word]))
        except PolicyError as error:
            diagnostics += error.diagnostics
            if word.word in CONTINUATIONS and statements:
                statements[-1] = replace(statements[-1], faults=error.diagnostics)
            else:
                meant = Atom(word.span, meant_statement(word, STATEMENTS) or word.text)
                statements.append(Statement(span, meant, name, faults=error.diagnostics))
    return statements, diagnostics


def parse_sentence(source: Source) -> Statement:
    """The steps of one policy, with no statement around them."""
    statement: Statement = _parse(Span(source, 0, len(source.text)), "sentence")
    return statement


def parse_value(source: Source) -> Syntax:
    value: Syntax = _parse(Span(source, 0, len(source.text)), "lone_value")
    return value


def first_words(source: Source) -> list[str]:
    return [keyword(_head(span)[0].text) for span in statement_spans(source)]


@cache
def _grammar() -> lark.Lark:
    text = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    starts = ["declaration", "clause", "param", "sentence", "lone_value"]
    # lark unpickles its cache, so that must not lie in the shared temporary folder.
    folder = user_cache_path("demur")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    shape = {"keep_all_tokens": True, "maybe_placeholders": False, "transformer": Builder()}
    return lark.Lark(text, parser="lalr", lexer="basic", start=starts, cache=str(folder / "grammar.cache"), **shape)


def _parse(span: Span, start: str) -> Any:
    if span.end - span.start > MAX_STATEMENT:
        message = f"a statement holds at most {MAX_STATEMENT:,} characters"
        raise fault(Code.TOO_LARGE, message, Span(span.source, span.start, span.start + 1), "split it into several")
    tokens = code_of(tokenise(span, steps=start != "clause"))
    _refuse_deep_nesting(tokens)
    parser: Any = _grammar().parse_interactive("", start=start)
    place = 0
    try:
        for token in tokens:
            parser.feed_token(terminal(token))
            place += 1
        return parser.feed_eof()
    except lark.UnexpectedToken:
        raise PolicyError(explain(tokens, place, parser.accepts(), span)) from None


def _refuse_deep_nesting(tokens: list[Token]) -> None:
    depths = accumulate((token.kind in OPENERS) - (token.kind in CLOSERS) for token in tokens)
    for token, depth in zip(tokens, depths, strict=True):
        if depth > MAX_NESTING:
            message = f"brackets are nested more than {MAX_NESTING} deep"
            raise fault(Code.TOO_LARGE, message, token.span, "write it flatter")


def statement_spans(source: Source) -> list[Span]:
    """The first line sets the margin, so that a policy may be indented as a whole inside a Python string."""
    lines = list(_LINE_WITH_CODE.finditer(source.text))
    starts = [line.end(1) for line in lines if len(line[1]) <= len(lines[0][1])]
    return [Span(source, start, end) for start, end in pairwise([*starts, len(source.text)])]


def _head(span: Span) -> tuple[Atom, Atom | None]:
    head = _HEAD.match(span.source.text, span.start, span.end)
    assert head
    name = Atom(Span(span.source, *head.span(2)), head[2]) if head[2] else None
    return Atom(Span(span.source, *head.span(1)), head[1]), name
