"""Text to tokens. A word is a keyword only where it could be nothing else, so `then` can be a class."""

import re
from dataclasses import dataclass

from demur_dsl.source import Span

_PUNCTUATION = {
    "(": "LPAR",
    ")": "RPAR",
    "[": "LSQB",
    "]": "RSQB",
    "{": "LBRACE",
    "}": "RBRACE",
    ",": "COMMA",
    ":": "COLON",
    "=": "EQUAL",
    "+": "PLUS",
    "..": "_DOTS",
    "|": "VBAR",
    "∪": "VBAR",
    "&": "AMPERSAND",
    "∩": "AMPERSAND",
}
OPENERS = {"LPAR": ")", "LSQB": "]", "LBRACE": "}"}
CLOSERS = {"RPAR", "RSQB", "RBRACE"}
WORDS = {"ATOM", "STRING"}
_CONDITIONS = {"boundary", "negative", "imprecise"}
_TOKEN = re.compile(
    r"""
      (?P<COMMENT>\#[^\n]*)
    | (?P<STRING>"(?:[^"\n]|"")*+" | [“„][^“”"\n]*[“”"] | "[^“”"\n]*” | ['‘][^'‘’\n]*['’])
    # A name or a number: what it is depends on where it stands, so that 007 and +1 can be classes.
    | (?P<ATOM>(?:(?<![\w")])\+(?=\.?\d))?
        (?: -?(?:\d++(?:\.\d*+)?|\.\d++) (?:e[-+]\d++ | [^\S\n]*+/[^\S\n]*+\d++(?:\.\d++)? | [^\S\n]++%)
            (?![\w%/]) (?!\.(?!\.))
          | (?:[^\s\u200b\ufeff,=()\[\]{}|&∪∩+:\#"'“”„‘’<>≤≥;.] | (?<=\w)['’] | \.(?!\.))++ ))
    | (?P<RELATION>[<>]=? | [≤≥])
    | (?P<OTHER>\.\. | [^\s\u200b\ufeff])
    """,
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(slots=True)
class Token:
    kind: str
    """A terminal of grammar.lark, `COMMENT`, or `OTHER` for what the language has no use for."""
    text: str
    span: Span

    @property
    def word(self) -> str:
        return self.text.casefold()

    @property
    def content(self) -> str:
        """Without its quotes."""
        return self.text[1:-1].replace('""', '"') if self.kind == "STRING" else self.text


def tokenise(span: Span, steps: bool = True) -> list[Token]:
    """With comments. Only text that holds `steps` has keywords."""
    source = span.source
    tokens = [
        Token(_PUNCTUATION.get(found[0]) or str(found.lastgroup), found[0], Span(source, *found.span()))
        for found in _TOKEN.finditer(source.text, span.start, span.end)
    ]
    if steps:
        _mark_keywords(code_of(tokens))
    return tokens


def code_of(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.kind != "COMMENT"]


def _mark_keywords(code: list[Token]) -> None:
    """From the right, since what follows a word tells what it is: `answer then then defer`."""
    for place in reversed(range(len(code) - 1)):
        token = code[place]
        if token.kind != "ATOM" or (word := token.word) not in {"then", "with", "when", "each"}:
            continue
        following, beyond = code[place + 1], code[place + 2].kind if place + 2 < len(code) else ""
        after_value = place > 0 and code[place - 1].kind in WORDS | CLOSERS
        if word == "then" and after_value and following.kind in {"ATOM", "_WHEN"}:
            token.kind = "_THEN"
        elif word == "with" and after_value and following.kind == "ATOM":
            token.kind = "_WITH"
        elif word == "when" and following.kind == "ATOM" and (beyond == "LPAR" or following.word in _CONDITIONS):
            token.kind = "_WHEN"
        elif word == "each" and (following.kind == "LSQB" or beyond == "_DOTS" or re.match(r"\.?\d", following.text)):
            token.kind = "_EACH"
            if place + 4 < len(code) and code[place + 4].word == "step":
                code[place + 4].kind = "_STEP"
