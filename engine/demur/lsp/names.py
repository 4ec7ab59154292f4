"""The names that a text declares, and those that can stand at a place in it."""

from collections.abc import Iterator
from itertools import pairwise

from demur.lsp.document import Document
from demur_dsl.binding.calls import annotation
from demur_dsl.highlight import Token

Declared = tuple[Document, Token]


def declared(document: Document) -> Iterator[Declared]:
    """`evidence svm` declares the name `svm` too."""
    yield from document.definitions()
    for head, token in pairwise(document.tokens):
        if head.place == "statement" and head.statement in {"features", "evidence"} and token.kind == "operator":
            yield document, token


def wanted(token: Token) -> tuple[str, ...]:
    """The statements whose names fit where a token stands, the likeliest first."""
    if token.place == "clause":
        return {"expect": ("policy", "classes"), "tune": ("policy", "param"), "overlap": ("classes", "param")}.get(
            token.statement, ()
        )
    if token.place == "operator":
        return ("evidence",) if token.statement == "evidence" else ()
    if not (token.model and token.field) or token.place == "option":
        return ()
    if token.field == "using":
        if token.statement == "evidence":
            return ("features",)
        return ("evidence", "features") if token.model.model_fields["op"].default == "reject" else ("evidence",)
    if token.field in {"sources", "baseline"}:
        return ("evidence",) if token.field == "sources" else ("policy",)
    form = repr(annotation(token.model, token.field))
    if token.field == "target" or "Shape.ELEMENT" in form or "Shape.MAP" in form:
        return "classes", "param"
    return ("param",)


def definition(document: Document, token: Token) -> Declared | None:
    if token.kind == "definition":
        return document, token
    if token.kind not in {"name", "string", "number"}:
        return None
    found = [(where, each) for where, each in declared(document) if each.name == token.name]
    return next((pair for statement in wanted(token) for pair in found if pair[1].statement == statement), None)


def statement_text(document: Document, token: Token) -> str:
    """The whole statement that holds a token."""
    starts = [each.start for each in document.tokens if each.place == "statement"]
    start = max(each for each in starts if each <= token.start)
    end = min((each for each in starts if each > token.start), default=len(document.text))
    return document.text[start : max(t.end for t in document.tokens if t.start < end and t.kind != "comment")]
