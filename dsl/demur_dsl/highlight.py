"""Cuts policy text into tokens and tells what each one is. It takes any text, however faulty or unfinished.

The report colours a policy by it, and the language server also learns from it what may stand at the cursor.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from demur_dsl.binding.calls import annotation
from demur_dsl.binding.values import choices, number
from demur_dsl.operators.base import ARGUMENT, OPTION, Operator, operators
from demur_dsl.operators.flow import Condition
from demur_dsl.source import Source, Span
from demur_dsl.syntax import lexer
from demur_dsl.syntax.parser import STATEMENTS
from demur_dsl.syntax.tree import Atom, keyword

Kind = Literal["comment", "keyword", "operator", "option", "constant", "number", "string", "name", "definition", "mark"]
Place = Literal["statement", "operator", "item", "option", "value", "condition", "clause"]

CLAUSE_WORDS = {
    "overlap": ("any", "none", "at", "most", "only"),
    "tune": ("to", "maximise", "minimise", "subject", "and"),
    "expect": ("given", "is", "rejected", "deferred"),
}


@dataclass(frozen=True)
class Token:
    kind: Kind
    start: int
    text: str
    statement: str
    place: Place
    """What the language expects where the token stands."""
    model: type[Operator] | None = None
    field: str = ""
    """The field of the model that the token names or fills."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def name(self) -> str:
        """Its text without quotes."""
        return self.text[1:-1].replace('""', '"') if self.text[0] in "\"'“„‘" else self.text


def tokens(text: str) -> Iterator[Token]:
    text = text.replace("\r", "\n")
    words, margin, reader, done = list(_words(text)), None, _Reader(""), 0
    for count, word in enumerate(words):
        start = word.span.start
        gap, done = text[done:start].lstrip("\ufeff"), word.span.end
        indent = len(gap.rpartition("\n")[2])
        if word.kind == "COMMENT":
            yield Token("comment", start, word.text, reader.statement, "clause")
        elif margin is None or ("\n" in gap and indent <= margin):
            margin, reader = indent if margin is None else margin, _Reader(keyword(word.text))
            kind: Kind = "keyword" if reader.statement in STATEMENTS else "name"
            yield Token(kind, start, word.text, reader.statement, "statement")
        else:
            yield reader.take(word, "".join(each.text for each in words[count + 1 : count + 2]))


def _words(text: str) -> Iterator[lexer.Token]:
    """The parser's own tokens, but that a quote which is still open runs to the end of its line."""
    source, done = Source("", text), 0
    for word in lexer.tokenise(Span(source, 0, len(text)), steps=False):
        if word.span.start >= done:
            if word.text == '"':
                span = Span(source, word.span.start, (text + "\n").index("\n", word.span.start))
                word = lexer.Token("STRING", span.text, span)
            done = word.span.end
            yield word


def pieces(text: str) -> Iterator[tuple[Kind | None, str]]:
    """All of the text, in order. What lies between tokens has no kind."""
    done = 0
    for token in tokens(text):
        yield from ((None, text[done : token.start]), (token.kind, token.text))
        done = token.end
    yield None, text[done:]


def without_comments(text: str) -> str:
    """On one line."""
    return " ".join("".join(piece for kind, piece in pieces(text) if kind != "comment").split())


class _Reader:
    """Follows one statement, token by token."""

    def __init__(self, statement: str) -> None:
        self.statement, self.field, self.count, self.depth = statement, "", 0, 0
        self.place: Place = "operator" if STATEMENTS.get(statement) == "declaration" else "clause"
        self.model: type[Operator] | None = None
        self.arguments: list[str] = []
        self.in_options = False

    def take(self, word: lexer.Token, following: str) -> Token:
        text, place, self.count = word.text, self.place, self.count + 1
        plain: Kind = (
            "string" if word.kind == "STRING" else "name" if number(Atom(word.span, text)) is None else "number"
        )
        if word.kind not in lexer.WORDS:
            self._mark(text)
            kind: Kind = "mark"
        elif self.count == 1 and following == "=" and self.statement not in CLAUSE_WORDS:
            kind = "definition"
        elif place == "clause":
            kind = self._clause(keyword(text), plain)
        else:
            kind = self._word(keyword(text), plain)
        return Token(kind, word.span.start, text, self.statement, place, self.model, self.field)

    def _clause(self, word: str, plain: Kind) -> Kind:
        if self.statement == "classes" and not self.depth:
            return "definition"
        is_name = self.depth or (self.count == 1 and self.statement != "overlap")
        return "keyword" if word in CLAUSE_WORDS.get(self.statement, ()) and not is_name else plain

    def _mark(self, mark: str) -> None:
        if self.place in {"clause", "operator"}:
            self.depth += (mark in "[{") - (mark in "]}")
        elif mark == ")" and not self.depth:
            self.place, self.model, self.arguments, self.in_options = "item", None, [], False
        elif mark == "," and self.in_options and not self.depth:
            self.place = "option"
        else:
            self.depth = max(self.depth + (mark in "([{") - (mark in ")]}"), 0)
            self.place = "item" if mark in ")]}" else "value"

    def _word(self, word: str, plain: Kind) -> Kind:
        place, places = self.place, self.model.places() if self.model else {}
        if place == "condition":
            self.place = "operator"
            return "constant" if word in get_args(Condition) else plain
        if (word == "when" and place in {"operator", "item"}) or (word == "then" and place == "item"):
            self.place, self.field = "condition" if word == "when" else "operator", ""
            return "keyword"
        if place == "operator":
            self.model, self.place, self.field = operators(self.statement, word).get(word), "item", ""
            found = self.model.places() if self.model else {}
            self.arguments, self.in_options = [name for name in found if found[name] == ARGUMENT], False
            return "operator" if self.model else plain
        if place == "option":
            self.field = next((name for name in places if places[name] == OPTION and keyword(name) == word), "")
            self.place = "value"
            return "option"
        if place == "item" and word == "with":
            self.place, self.in_options, self.field = "option", True, ""
            return "keyword"
        if place == "item" and not self.in_options and word in places.values():
            self.place, self.field = "value", next(name for name in places if places[name] == word)
            return "keyword"
        if place == "item" and word != "step":
            self.field = self.arguments.pop(0) if self.arguments and not self.in_options else ""
        if word == "each" or (word == "step" and place == "item"):
            self.place = "value"
            return "keyword"
        self.place = "item"
        known = choices(annotation(self.model, self.field)) if self.model and self.field else []
        return "constant" if word in map(keyword, known) else plain
