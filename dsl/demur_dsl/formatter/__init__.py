"""Rewrites a policy's text in one tidy form. Only spaces, line breaks, quotes and spellings change."""

from itertools import groupby

from demur_dsl.compiler import is_json, is_sentence
from demur_dsl.diagnostics import Code, PolicyError, fault
from demur_dsl.errors import InputError
from demur_dsl.formatter.layout import Line, lay_out
from demur_dsl.formatter.spelling import Speller, Symbols
from demur_dsl.source import Source, Span
from demur_dsl.syntax.lexer import tokenise
from demur_dsl.syntax.parser import STATEMENTS, parse_file, parse_sentence, statement_spans
from demur_dsl.syntax.tree import Statement


def format_source(source: Source, symbols: Symbols | None = None) -> str:
    """`symbols` chooses between `Theta` and `Θ`; without it each stays as written.

    Raises a `PolicyError` if the text does not parse. Other faults do not stand in the way.

    >>> format_source(Source.of("Policy p=ARGMAX betp"))
    'policy p = argmax betP\\n'
    """
    if is_json(source):
        raise InputError(f"{source.name}: this is a plan in JSON, and only policy text is formatted")
    if sentence := bool(statement_spans(source)) and is_sentence(source):
        statements, spans = [parse_sentence(source)], [Span(source, statement_spans(source)[0].start, len(source.text))]
    else:
        statements, faults = parse_file(source)
        if faults:
            raise PolicyError(*faults)
        spans = statement_spans(source)
    speller = Speller(statements, symbols)
    lines = _comments(source.text[: spans[0].start if spans else None].split("\n")[: -1 if spans else None])
    for statement, span in zip(statements, spans, strict=True):
        lines += _statement(statement, span, speller, sentence)
    text = "\n".join(_align_comments(_align_names(lines))).strip("\n")
    return f"{text}\n" if text else ""


def _statement(statement: Statement, span: Span, speller: Speller, sentence: bool) -> list[Line]:
    """Its own lines, and the comments and blank lines up to the next statement."""
    text = span.source.text
    line_end = end if (end := text.find("\n", statement.span.end, span.end)) >= 0 else span.end
    steps = sentence or STATEMENTS[statement.keyword.word] != "clause"
    tokens = tokenise(Span(span.source, span.start, line_end), steps)
    lines = lay_out(tokens, speller.spell(statement, tokens, sentence), named=statement.name is not None)
    written = Source("", "\n".join(line.code + line.comment for line in lines))
    if [each.kind for each in tokenise(Span(written, 0, len(written.text)), steps)] != [each.kind for each in tokens]:
        raise fault(Code.SYNTAX, "this would read differently once formatted", statement.span, "quote its odd names")
    return lines + _comments(text[line_end : span.end].split("\n")[1 : -1 if span.end < len(text) else None])


def _comments(lines: list[str]) -> list[Line]:
    """Blank lines in a row become one."""
    groups = groupby((line[line.index("#") :].rstrip() if "#" in line else "" for line in lines), key=bool)
    return [Line("", comment) for filled, group in groups for comment in (group if filled else [""])]


def _align_names(lines: list[Line]) -> list[Line]:
    """Lines up the `=` of neighbouring one-line declarations of a kind."""
    aligned = []
    for kind, group in groupby(lines, key=lambda line: line.head.partition(" ")[0]):
        run = list(group)
        width = max(len(line.head) for line in run)
        aligned += (
            [Line(line.head.ljust(width) + line.code[len(line.head) :], line.comment) for line in run] if kind else run
        )
    return aligned


def _align_comments(lines: list[Line]) -> list[str]:
    written = []
    for trailing, group in groupby(lines, key=lambda line: bool(line.code and line.comment)):
        run = list(group)
        width = max(len(line.code) for line in run) + 2 if trailing else 0
        written += [line.code.ljust(width) + line.comment for line in run]
    return written
