"""The syntax tree. It records what was written and where; the binder gives it meaning."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from demur_dsl.diagnostics import Diagnostic
from demur_dsl.source import Span

_SYMBOLS = {"α": "alpha", "β": "beta", "γ": "gamma", "ε": "epsilon", "λ": "weights", "θ": "theta"}


@lru_cache(maxsize=4096)
def keyword(text: str) -> str:
    """A word of the language in its one spelling: `Minimize` is `minimise`, and `2^Θ` is `2^theta`."""
    folded = re.sub(r"ize$", "ise", text.casefold())
    return "".join(_SYMBOLS.get(letter, letter) for letter in folded)


@dataclass(frozen=True, eq=False)
class Syntax:
    span: Span


@dataclass(frozen=True, eq=False)
class Atom(Syntax):
    """A name, a number or quoted text."""

    text: str
    quoted: bool = False

    @property
    def word(self) -> str:
        """As a keyword. Quoted text is never one."""
        return "" if self.quoted else keyword(self.text)


@dataclass(frozen=True, eq=False)
class Mark(Syntax):
    """A comma, `=` or comparison that stands between values."""

    text: str


@dataclass(frozen=True, eq=False)
class Compound(Syntax):
    """Values joined by one of `|`, `&`, `+` and `..`, or listed in `[]`."""

    symbol: str
    parts: tuple[Syntax, ...]


@dataclass(frozen=True, eq=False)
class Map(Syntax):
    pairs: tuple[tuple[Syntax, Syntax], ...]


@dataclass(frozen=True, eq=False)
class Each(Syntax):
    """`each [a, b]`, or `each a..b step c` with those three as its parts."""

    parts: tuple[Syntax, ...]
    stepped: bool


@dataclass(frozen=True, eq=False)
class Call(Syntax):
    operator: Atom
    items: tuple[Syntax, ...]
    options: tuple[tuple[Atom, Syntax], ...]


@dataclass(frozen=True, eq=False)
class Branches(Syntax):
    branches: tuple[tuple[Atom, Chain], ...]


Chain = tuple[Call | Branches, ...]


@dataclass(frozen=True, eq=False)
class Statement(Syntax):
    keyword: Atom
    name: Atom | None = None
    chain: Chain = ()
    items: tuple[Syntax, ...] = ()
    faults: tuple[Diagnostic, ...] = ()

    @property
    def broken(self) -> bool:
        """It has a syntax error. Its name is still declared, so that one fault gives one diagnostic."""
        return bool(self.faults)


def parts_of(value: Syntax) -> tuple[Syntax, ...]:
    if isinstance(value, Map):
        return tuple(part for pair in value.pairs for part in pair)
    return value.parts if isinstance(value, Compound | Each) else ()


def spelling(value: Syntax) -> str:
    """A value as text, whatever spaces, quotes and symbols it was written with."""
    match value:
        case Atom():
            return re.sub(r"(?i)^([2d])\^(theta|θ)$", lambda space: f"{space[1].upper()}^Θ", value.text)
        case Compound(symbol="[]"):
            return f"[{', '.join(map(spelling, value.parts))}]"
        case Compound():
            parts = (
                f"({spelling(part)})" if is_compound(part, "|") and value.symbol == "&" else spelling(part)
                for part in value.parts
            )
            return (" + " if value.symbol == "+" else value.symbol).join(parts)
        case Map():
            return f"{{{', '.join(f'{spelling(key)}: {spelling(entry)}' for key, entry in value.pairs)}}}"
    return value.span.text


def is_word(node: Syntax | None, *words: str) -> bool:
    return isinstance(node, Atom) and node.word in words


def is_mark(node: Syntax | None, *marks: str) -> bool:
    return isinstance(node, Mark) and node.text in marks


def is_compound(node: Syntax, *symbols: str) -> bool:
    return isinstance(node, Compound) and node.symbol in symbols
