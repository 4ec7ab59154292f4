"""Hints that come with the edits that carry them out."""

from collections.abc import Iterable

from demur_dsl.errors import closest, suggest
from demur_dsl.frame import quote
from demur_dsl.source import Edit, Source, Span
from demur_dsl.syntax.lexer import WORDS, tokenise

Advice = tuple[str, *tuple[Edit, ...]]
"""A hint, and then its fix if that is certain."""


def respell(word: str, known: Iterable[str], span: Span | None) -> Advice:
    """For an unknown word, which is written at `span`."""
    known = list(known)
    if not (match := closest(word, known)):
        return (suggest(word, known),)
    hint = f"did you mean `{match}`?"
    return (hint, span.becomes(as_name(match))) if span and find(word, span) == span else (hint,)


def find(name: str, span: Span | None) -> Span | None:
    """Where a name stands in some text, or else all of the text."""
    tokens = tokenise(span, steps=False) if span else []
    return next((token.span for token in tokens if token.kind in WORDS and token.content == name), span)


def as_name(text: str) -> str:
    """Quoted only where it must be."""
    tokens = tokenise(Span(Source("", text), 0, len(text)), steps=False)
    return text if [(token.kind, token.text) for token in tokens] == [("ATOM", text)] else quote(text)
