"""The slips of syntax that people usually make, each with its hint and, where it is certain, its fix."""

import re

from demur_dsl.advice import Advice
from demur_dsl.frame import quote
from demur_dsl.operators.base import operators
from demur_dsl.source import Span
from demur_dsl.syntax.failure import Failure
from demur_dsl.syntax.lexer import CLOSERS, OPENERS, WORDS
from demur_dsl.syntax.option_slips import option_slip


def usual_slip(failure: Failure) -> Advice | None:
    return _path(failure) or _heading(failure) or _joint(failure) or _bracket(failure) or option_slip(failure)


def _path(at: Failure) -> Advice | None:
    text, start = at.found.span.source.text, at.found.span.start
    if at.found.kind in {"_DOTS", "COLON"} and (rest := re.compile(r"(\.\.|:)[/\\]\S*").match(text, start)):
        path = Span(at.found.span.source, at.last.span.start if at.last.span.end == start else start, rest.end())
        return "put quotes around a path", path.becomes(quote(path.text))
    return None


def _heading(at: Failure) -> Advice | None:
    head = at.before[0].word
    if head not in {"data", "features", "evidence", "policy", "param", "study", "classes", "unknown", "overlap"}:
        return None
    if len(at.before) == 1 and at.found.kind in {"COLON", "EQUAL"} and head not in {"policy", "param"}:
        return f"`{head}` is followed by no `{at.found.text}`", at.replacing(" ")
    if head == "data" and len(at.before) == 2 and at.last.kind == "STRING" and at.found.kind != "COLON":
        return f"write `table {at.last.text}`", at.last.span.before.becomes("table ")
    if len(at.before) == 2 and "EQUAL" in at.expected and head not in {"classes", "unknown", "overlap", "study"}:
        hint = f"write `=` after the name: `{head} {at.last.text} = ...`"
        if at.found.kind == "END":
            return (hint,)
        return hint, at.replacing(" = ") if at.found.kind == "COLON" else at.last.span.after.becomes(" =")
    if (
        head == "policy"
        and at.found.kind == "EQUAL"
        and len(at.before) > 2
        and all(t.kind == "ATOM" for t in at.before)
    ):
        name = at.before[1].span.through(at.last.span)
        if not any(token.word in operators("policy") for token in at.before[1:-1]):
            return "a name is one word; put quotes around a longer one", name.becomes(quote(name.text))
    return None


def _joint(at: Failure) -> Advice | None:
    found, last = at.found, at.last
    if found.text == ";" and at.after[0].kind == "END":
        return "a statement ends with its line; remove the `;`", found.span.becomes("")
    if found.text == ";" and not (at.options and at.after[0].word not in operators("policy")):
        return "`then` joins steps", at.replacing(" then ")
    if found.text == ">" and last.text in {"-", "|"}:
        return "`then` joins steps", at.replacing(" then ", first=1)
    if found.kind == "RELATION":
        side = "below" if found.text[0] in "<≤" else "above"
        if at.options:
            return ("an option takes one value, after `=`",)
        return f"write `{side}` in place of `{found.text}`", at.replacing(f" {side} ")
    if found.kind == "_WHEN":
        return "write `then` before `when`", found.span.before.becomes("then ")
    if found.kind == "EQUAL" and last.kind == "EQUAL":
        return "write one `=`", found.span.becomes("")
    if found.word == "then" and found.kind == "ATOM":
        return ("a step must follow `then`, as in `then argmax betP`",)
    if (last.word == "each" and last.kind == "ATOM") or (len(at.before) > 1 and at.before[-2].kind == "_EACH"):
        return ("write `each [0.3, 0.5]` or `each 0..1 step 0.1`",)
    if found.word == "by" and at.before[-4:-3] and at.before[-4].kind == "_EACH":
        return "write `step` in place of `by`", found.span.becomes("step")
    return None


def _bracket(at: Failure) -> Advice | None:
    found = at.found
    opened: list[str] = []
    for token in at.before:
        opened = [*opened, token.kind] if token.kind in OPENERS else opened[:-1] if token.kind in CLOSERS else opened
    if at.expected == {"LPAR"}:
        return (f"a branch stands in brackets: `when {at.last.text} (defer)`",)
    if not opened:
        return (
            (f"nothing opens this `{found.text}`; remove it", found.span.becomes("")) if found.kind in CLOSERS else None
        )
    closer = OPENERS[opened[-1]]
    if at.expected & CLOSERS and (found.kind in {"END", "_THEN", "_WITH"} or (found.word == "is" and closer == "}")):
        return f"close the bracket with `{closer}`", at.last.span.after.becomes(closer)
    if "COLON" in at.expected:
        edit = at.replacing(": ") if found.kind == "EQUAL" else at.last.span.after.becomes(":")
        return "`:` stands between an element and its value", edit
    if found.kind in WORDS and "COMMA" in at.expected and closer != ")":
        return f"put `,` before `{found.text}`", at.last.span.after.becomes(",")
    return None
