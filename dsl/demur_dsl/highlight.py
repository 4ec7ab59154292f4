"""Cuts policy text into tokens and tells what each one is. It takes any text, however faulty or unfinished.

The report colours a policy by it, and the language server also learns from it what may stand at the cursor.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from demur_dsl.binding.calls import annotation
from demur_dsl.binding.values import choices
from demur_dsl.operators.base import ARGUMENT, OPTION, Operator, operators
from demur_dsl.operators.flow import Condition
from demur_dsl.syntax.parser import STATEMENTS
from demur_dsl.syntax.tree import keyword

Kind = Literal["comment", "keyword", "operator", "option", "constant", "number", "string", "name", "definition", "mark"]
Place = Literal["statement", "operator", "item", "option", "value", "condition", "clause"]

CLAUSE_WORDS = {
    "overlap": ("any", "none", "at", "most", "only"),
    "tune": ("to", "maximise", "minimise", "subject", "and"),
    "expect": ("given", "is", "rejected", "deferred"),
}
_TOKEN = re.compile(
    r"""(?P<comment>\#[^\r\n]*)
    | (?P<string>"(?:[^"\r\n]|"")*"? | [“„][^“”"\r\n]*[“”"]? | ['‘][^'‘’\r\n]*['’]?)
    | (?P<word>(?:[^\s\u200b\ufeff,=()\[\]{}|&∪∩+:\#"'“”„‘’<>≤≥;.] | (?<=\w)['’] | (?<=\de)\+ | \.(?!\.))+)
    | (?P<mark>\.\.|[<>]=|[^\s\u200b\ufeff])""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"[-+−]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?(%|/[\d.]+)?", re.IGNORECASE)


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
    matches, margin, reader, line = list(_TOKEN.finditer(text)), None, _Reader(""), 0
    for number, match in enumerate(matches):
        gap = text[matches[number - 1].end() if number else 0 : match.start()].lstrip("\ufeff")
        if match.lastgroup == "comment":
            yield Token("comment", match.start(), match[0], reader.statement, "clause")
            continue
        line = max(gap.rfind("\n"), gap.rfind("\r")) + 1
        if (line or margin is None) and (margin is None or len(gap) - line <= margin):
            margin, reader = len(gap) - line if margin is None else margin, _Reader(keyword(match[0]))
            kind: Kind = "keyword" if reader.statement in STATEMENTS else "name"
            yield Token(kind, match.start(), match[0], reader.statement, "statement")
        else:
            yield reader.take(match, "".join(each[0] for each in matches[number + 1 : number + 2]))


def pieces(text: str) -> Iterator[tuple[Kind | None, str]]:
    """All of the text, in order. What lies between tokens has no kind."""
    done = 0
    for token in tokens(text):
        yield from ((None, text[done : token.start]), (token.kind, token.text))
        done = token.end
    yield None, text[done:]


def without_comments(text: str) -> str:
    """On one line."""
    return " ".join(_TOKEN.sub(lambda match: "" if match["comment"] else match[0], text).split())


class _Reader:
    """Follows one statement, token by token."""

    def __init__(self, statement: str) -> None:
        self.statement, self.field, self.count, self.depth = statement, "", 0, 0
        self.place: Place = "operator" if STATEMENTS.get(statement) == "declaration" else "clause"
        self.model: type[Operator] | None = None
        self.arguments: list[str] = []
        self.in_options = False

    def take(self, match: re.Match[str], following: str) -> Token:
        text, place, self.count = match[0], self.place, self.count + 1
        plain: Kind = "string" if match["string"] else "number" if _NUMBER.fullmatch(text) else "name"
        if match["mark"]:
            self._mark(text)
            kind: Kind = "mark"
        elif self.count == 1 and following == "=" and self.statement not in CLAUSE_WORDS:
            kind = "definition"
        elif place == "clause":
            kind = self._clause(keyword(text), plain)
        else:
            kind = self._word(keyword(text), plain)
        return Token(kind, match.start(), text, self.statement, place, self.model, self.field)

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
