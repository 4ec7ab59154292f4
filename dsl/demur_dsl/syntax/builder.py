"""From lark's parse tree to the syntax tree."""

from typing import Any

from lark import Token, Tree

from demur_dsl.source import Source, Span
from demur_dsl.syntax.tree import Atom, Branches, Call, Compound, Each, Map, Mark, Statement

_SYMBOLS = {"range": "..", "join": "+", "union": "|", "meet": "&", "list": "[]"}
_ASCII_MARKS = {"≤": "<=", "≥": ">="}


def build(node: Tree[Token] | Token | None, source: Source) -> Any:
    """The syntax of a node that lark found in `source`."""
    if node is None:
        return None
    if isinstance(node, Token):
        span = _span(source, node.start_pos, node.end_pos)
        return Atom(span, str(node), quoted=node.type == "STRING")
    parts = tuple(build(child, source) for child in node.children)
    if node.data in {"chain", "items", "options", "option", "branch", "pair"}:
        return parts
    span = _span(source, node.meta.start_pos, node.meta.end_pos)
    match node.data:
        case "declaration":
            return Statement(span, parts[0], name=parts[1], chain=parts[2])
        case "clause":
            return Statement(span, parts[0], items=parts[1:])
        case "param":
            return Statement(span, parts[0], name=parts[1], items=parts[2:])
        case "sentence":
            return Statement(span, Atom(span, "policy"), chain=parts[0])
        case "call":
            return Call(span, parts[0], parts[1], parts[2] or ())
        case "branches":
            return Branches(span, parts)
        case "each_of":
            return Each(span, parts[0].parts, stepped=False)
        case "each_step":
            return Each(span, tuple(filter(None, parts)), stepped=True)
        case "map":
            return Map(span, parts)
        case "comma" | "mark":
            return Mark(span, _ASCII_MARKS.get(span.text, span.text))
        case "group" | "lone_value":
            return parts[0]
    return Compound(span, _SYMBOLS[node.data], parts)


def _span(source: Source, start: int | None, end: int | None) -> Span:
    return Span(source, start or 0, end or 0)
