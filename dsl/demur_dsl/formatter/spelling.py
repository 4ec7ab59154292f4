"""The canonical spelling of each word. A class, a name or a path is never respelled."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal

from demur_dsl.binding.calls import annotation, assign
from demur_dsl.binding.values import choices, takes_elements
from demur_dsl.diagnostics import PolicyError
from demur_dsl.frame import quote
from demur_dsl.operators.base import OPTION, operators
from demur_dsl.syntax.lexer import Token
from demur_dsl.syntax.tree import (
    Atom,
    Branches,
    Call,
    Chain,
    Each,
    Statement,
    Syntax,
    is_word,
    keyword,
    parts_of,
)

Symbols = Literal["ascii", "unicode"]
_Spellings = Iterator[tuple[Syntax, str]]

_UNICODE = {"alpha": "α", "beta": "β", "Theta": "Θ", "2^Theta": "2^Θ", "D^Theta": "D^Θ", "<=": "≤", ">=": "≥"}
_ASCII = {**{symbol: plain for plain, symbol in _UNICODE.items()}, "∪": "|", "∩": "&"}
_UNICODE |= {"|": "∪", "&": "∩"}


class Speller:
    def __init__(self, statements: Sequence[Statement], symbols: Symbols | None) -> None:
        self._symbols = {"ascii": _ASCII, "unicode": _UNICODE, None: {}}[symbols]
        self._declared = {(each.keyword.word, each.name.text) for each in statements if each.name}
        labels = (item for each in statements if each.keyword.word == "classes" for item in each.items)
        self._theta_is_class = any(isinstance(item, Atom) and keyword(item.text) == "theta" for item in labels)

    def spell(self, statement: Statement, tokens: list[Token], sentence: bool) -> list[str]:
        chosen = {word.span.start: text for word, text in self._statement(statement, sentence)}
        return [chosen.get(token.span.start) or self._token(token) for token in tokens]

    def _token(self, token: Token) -> str:
        if token.kind == "STRING":
            return quote(token.content)
        if token.kind in {"ATOM", "COMMENT"}:
            return token.text.rstrip()
        return self._symbols.get(token.text, token.word)

    def _symbol(self, word: Atom, canonical: str) -> str:
        """In the alphabet that was asked for, or else in that in which it was written."""
        table = self._symbols or (_ASCII if word.text.isascii() else _UNICODE)
        return table.get(canonical, canonical)

    def _statement(self, statement: Statement, sentence: bool) -> _Spellings:
        kind, items = statement.keyword.word, statement.items
        if not sentence:
            yield statement.keyword, kind
        if kind == "data" and statement.name and not statement.name.quoted:
            yield statement.name, statement.name.word
        yield from self._chain(statement.chain, kind)
        words: Sequence[Syntax] = ()
        if kind == "tune":
            words = items[1:]
        elif kind == "overlap":
            words = items[: 2 if items and is_word(items[0], "at") else 1]
        elif kind == "expect":
            places = (items[1:2], ("given",)), (items[-2:-1], ("is",)), (items[-1:], ("rejected", "deferred"))
            words = [item for found, wanted in places for item in found if is_word(item, *wanted)]
            yield from (spelled for item in items[1:] for spelled in self._everything(item))
        yield from ((word, word.word) for word in words if isinstance(word, Atom) and self._is_keyword(word))

    def _is_keyword(self, word: Atom) -> bool:
        return not word.quoted and word.text[0].isalpha() and ("param", word.text) not in self._declared

    def _chain(self, chain: Chain, kind: str) -> _Spellings:
        for step in chain:
            if isinstance(step, Branches):
                for condition, steps in step.branches:
                    yield condition, condition.word
                    yield from self._chain(steps, kind)
            elif kind != "evidence" or step.items or step.options or (kind, step.operator.text) not in self._declared:
                with suppress(PolicyError):  # What does not bind stays as it was written.
                    yield from self._call(step, kind)

    def _call(self, call: Call, kind: str) -> _Spellings:
        if not (model := operators(kind, call.operator.word).get(call.operator.word)):
            return
        yield call.operator, call.operator.word
        for name, word, value in assign(call, model, []):
            if word is not call.operator and model.places()[name] == OPTION:
                keeps_letter = not word.text.isascii() and self._symbols is not _ASCII
                yield word, word.text if keeps_letter else self._symbol(word, name)
            elif word is not call.operator and model.places()[name].isalpha():
                yield word, word.word
            known = {keyword(choice): choice for choice in choices(annotation(model, name))}
            for part in value.parts if isinstance(value, Each) else (value,):
                # A swept value is part of its policy's name, in which only a space has one spelling.
                if isinstance(part, Atom) and part.word in known and ("param", part.text) not in self._declared:
                    if part is value or "^" in part.text:
                        yield part, self._symbol(part, known[part.word])
                elif part is value and takes_elements(annotation(model, name)):
                    yield from self._everything(part)

    def _everything(self, value: Syntax) -> _Spellings:
        """Θ in an element."""
        if isinstance(value, Atom) and not value.quoted and value.text in {"Θ", "Theta"} and not self._theta_is_class:
            yield value, self._symbols.get(value.text, value.text)
        for part in parts_of(value):
            yield from self._everything(part)
