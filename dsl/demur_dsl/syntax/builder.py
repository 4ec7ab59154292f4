"""Builds the syntax tree as lark reduces, with a method for each rule. Every token is among a rule's children."""

from typing import Any, NamedTuple

import lark

from demur_dsl.source import Span
from demur_dsl.syntax.lexer import Token
from demur_dsl.syntax.tree import Atom, Branches, Call, Compound, Each, Map, Mark, Statement, Syntax

_ASCII_MARKS = {"≤": "<=", "≥": ">="}
_SYMBOLS = {"range": "..", "join": "+", "union": "|", "meet": "&", "list": "[]"}
Children = list[Any]


class _Group(NamedTuple):
    """Brackets widen the span of what holds them, and leave no node."""

    span: Span
    inside: Syntax


def terminal(token: Token) -> lark.Token:
    """For the parser. Its value is an `Atom` if it is a word."""
    fed = lark.Token(token.kind, "")
    is_word = token.kind in {"ATOM", "STRING"}
    fed.value = Atom(token.span, token.content, token.kind == "STRING") if is_word else token
    return fed


class Builder(lark.Transformer[lark.Token, Any]):
    def declaration(self, children: Children) -> Statement:
        keyword, *name, chain = map(_own, children)
        return Statement(keyword.span.through(chain[-1].span), keyword, name[0] if name else None, chain)

    def clause(self, children: Children) -> Statement:
        keyword, *items = _parts(children)
        return Statement(_extent(children), keyword, items=tuple(items))

    def param(self, children: Children) -> Statement:
        keyword, name, value = _parts(children)
        return Statement(_extent(children), keyword, name, items=(value,))

    def sentence(self, children: Children) -> Statement:
        span = _extent(children[0])
        return Statement(span, Atom(span, "policy"), chain=children[0])

    def lone_value(self, children: Children) -> Any:
        return _parts(children)[0]

    def call(self, children: Children) -> Call:
        options = children.pop() if type(children[-1]) is tuple else ()
        operator, *items = _parts(children)
        end = _own(options[-1][-1]) if options else _own(children[-1])
        return Call(operator.span.through(end.span), operator, tuple(items), tuple(map(_parts, options)))

    def branches(self, children: Children) -> Branches:
        return Branches(_extent([children[0][0], children[-1][-1]]), tuple(map(_parts, children)))

    def each_of(self, children: Children) -> Each:
        return Each(_extent(children), children[1].parts, stepped=False)

    def each_step(self, children: Children) -> Each:
        return Each(_extent(children), _parts(children), stepped=True)

    def map(self, children: Children) -> Map:
        return Map(_extent(children), tuple(map(_parts, _parts(children))))

    def mark(self, children: Children) -> Mark:
        span = _extent(children)
        return Mark(span, _ASCII_MARKS.get(span.text, span.text))

    def group(self, children: Children) -> Any:
        return _Group(_extent(children), _parts(children)[0])

    def __default__(self, data: str, children: Children, meta: Any) -> Any:
        if data in _SYMBOLS:
            return Compound(_extent(children), _SYMBOLS[data], _parts(children))
        if data in {"chain", "options"}:
            return _parts(children)
        # The rules that lark inlines need its own tree.
        return lark.Tree(data, children) if data.startswith("_") else tuple(children)


def _own(child: Any) -> Any:
    return child.value if isinstance(child, lark.Token) else child


def _parts(children: Any) -> tuple[Any, ...]:
    """Without punctuation and keywords."""
    owned = (part for part in map(_own, children) if not isinstance(part, Token))
    return tuple(part.inside if isinstance(part, _Group) else part for part in owned)


def _extent(children: Any) -> Span:
    span: Span = _own(children[0]).span.through(_own(children[-1]).span)
    return span
