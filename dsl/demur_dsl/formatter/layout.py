"""Where the spaces and line breaks of one statement go."""

from typing import NamedTuple

from demur_dsl.syntax.lexer import CLOSERS, OPENERS, Token

WIDTH = 100
_INDENT = 4
_TIGHT = {"_DOTS", "VBAR", "AMPERSAND"}


class Line(NamedTuple):
    code: str
    comment: str = ""
    head: str = ""
    """What stands before the `=` of a declaration that takes this one line."""


class _Phrase(NamedTuple):
    """Text that is never broken."""

    text: str
    indent: int
    """Of the line that it starts if the statement takes a line a step; 0 if it starts none."""
    on_new_line: bool
    spaced: bool
    is_comment: bool


def lay_out(tokens: list[Token], words: list[str], named: bool) -> list[Line]:
    """`words` are the tokens as they are to be spelled. Steps that were put on lines of their own stay there."""
    phrases = _phrases(tokens, words, named)
    code = [phrase for phrase in phrases if not phrase.is_comment]
    stacked = sum(len(each.text) + each.spaced for each in code) > WIDTH or any(
        each.indent and each.on_new_line for each in code
    )
    lines, margin = [Line("")], 0
    for place, phrase in enumerate(phrases):
        last = lines[-1]
        if phrase.is_comment and not phrase.on_new_line:
            lines[-1] = Line(last.code, phrase.text)
        elif phrase.is_comment:
            indent = next(each.indent for each in phrases[place:] if not each.is_comment) or margin + _INDENT
            lines.append(Line("", " " * indent + phrase.text))
        elif stacked and phrase.indent:
            lines.append(Line(" " * (margin := phrase.indent) + phrase.text))
        elif last.comment or (last.code and len(last.code) + 1 + len(phrase.text) > WIDTH):
            lines.append(Line(" " * (margin + _INDENT) + phrase.text))
        else:
            lines[-1] = Line(last.code + " " * phrase.spaced + phrase.text)
    return [lines[0]._replace(head=" ".join(words[:2]))] if named and len(lines) == 1 else lines


def _phrases(tokens: list[Token], words: list[str], named: bool) -> list[_Phrase]:
    phrases: list[_Phrase] = []
    code: list[Token] = []
    depth, end, whole = 0, tokens[0].span.start, _in_short_lists(words)
    for place, (token, word) in enumerate(zip(tokens, words, strict=True)):
        on_new_line, end = "\n" in token.span.source.text[end : token.span.start], token.span.end
        if token.kind == "COMMENT":
            phrases.append(_Phrase(word, 0, on_new_line, True, True))
            continue
        spaced = bool(code) and ((named and len(code) in {2, 3}) or _spaced(code[-1], token))
        indent = 0
        if not depth and token.kind == "_THEN":
            indent = _INDENT
        elif not depth and token.kind == "_WHEN" and code and code[-1].kind == "RPAR":
            indent = _INDENT + len("then ")
        if not code or indent or phrases[-1].is_comment or (place not in whole and _may_break(code[-1], token)):
            phrases.append(_Phrase(word, indent, on_new_line, spaced, False))
        else:
            phrases[-1] = phrases[-1]._replace(text=phrases[-1].text + " " * spaced + word)
        depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
        code.append(token)
    return phrases


def _in_short_lists(words: list[str]) -> set[int]:
    """The places of the words in lists that fit on a line of their own."""
    inside: set[int] = set()
    opened: list[int] = []
    for place, word in enumerate(words):
        if word == "[":
            opened.append(place)
        elif word == "]" and opened and len(" ".join(words[(start := opened.pop()) : place])) <= WIDTH * 0.6:
            inside.update(range(start + 1, place))
    return inside


def _may_break(left: Token, right: Token) -> bool:
    return left.kind == "COMMA" or right.kind in {"_THEN", "_WITH"} or right.word == "subject"


def _spaced(left: Token, right: Token) -> bool:
    if "_DOTS" in (left.kind, right.kind) and (left.text + right.text).count("...") > 0:
        return True  # `1. .. 2` would read differently as `1...2`.
    if left.kind in {*OPENERS, *_TIGHT, "EQUAL"}:
        return False
    return right.kind not in {*CLOSERS, *_TIGHT, "COMMA", "COLON", "EQUAL"}
