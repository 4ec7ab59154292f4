"""What can be typed at the cursor. It goes by the tokens before the cursor alone, so the text need not parse."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind

from demur.lsp import help, names
from demur.lsp.document import Document
from demur_dsl.binding.calls import annotation
from demur_dsl.binding.values import choices
from demur_dsl.highlight import CLAUSE_WORDS, Token, tokens
from demur_dsl.metrics import METRICS, TUNABLE
from demur_dsl.operators.base import OPTION, operators
from demur_dsl.operators.flow import Condition
from demur_dsl.source import MAX_CHARACTERS
from demur_dsl.syntax.parser import STATEMENTS
from demur_dsl.syntax.tree import keyword

_PROBE = "\ue000"
"""A word that means nothing, put at the cursor to see what the tokeniser expects there."""


class Offer(NamedTuple):
    text: str
    kind: Kind
    help: str = ""


def complete(document: Document, position: types.Position) -> list[types.CompletionItem]:
    if (cursor := document.offset(position)) > MAX_CHARACTERS:
        return []
    *before, typed = tokens(document.text[:cursor] + _PROBE)
    if typed.kind == "comment":
        return []
    before = before[max((at for at, each in enumerate(before) if each.place == "statement"), default=0) :]
    # An editor may have closed the quote already.
    end = cursor + (typed.kind == "string" and document.text[cursor : cursor + 1] == '"')
    replaced, offers = document.range(typed.start, end), dict.fromkeys(_offers(document, before, typed))
    return [
        types.CompletionItem(
            label=offer.text,
            kind=offer.kind,
            documentation=types.MarkupContent(types.MarkupKind.Markdown, offer.help) if offer.help else None,
            sort_text=f"{rank:04}",
            filter_text=offer.text.replace("Θ", "Theta")
            if typed.kind == "string" or offer.text[0] != '"'
            else offer.text[1:],
            text_edit=types.TextEdit(replaced, offer.text),
        )
        for rank, offer in enumerate(offers)
    ]


def _words(kind: Kind, *words: str) -> Iterator[Offer]:
    return (Offer(word, kind, help.WORDS.get(keyword(word), "")) for word in words)


def _named(document: Document, *statements: str, but: Sequence[Token] = ()) -> Iterator[Offer]:
    for _, token in names.declared(document):
        if token.statement in statements and token not in but:
            yield Offer(token.text, Kind.EnumMember if token.statement == "classes" else Kind.Variable)


def _offers(document: Document, before: list[Token], typed: Token) -> Iterator[Offer]:
    match typed.place:
        case "statement":
            yield from (Offer(word, Kind.Keyword, help.STATEMENT_HELP.get(word, "")) for word in STATEMENTS)
        case "condition":
            yield from _words(Kind.Constant, *get_args(Condition))
        case "clause":
            yield from _in_clause(document, before, typed.statement)
        case "operator":
            follows = keyword(before[-1].text) == "then"
            for name, model in operators(typed.statement).items():
                if name not in {"when", "evidence"} and getattr(model, "follows", follows) == follows:
                    yield Offer(name, Kind.Function, help.of_operator(model))
            yield from _words(Kind.Keyword, *["when"] * (typed.statement == "policy"))
            yield from _named(document, *names.wanted(typed), but=before)
        case _:
            yield from _in_step(document, before, typed)


def _in_step(document: Document, before: list[Token], typed: Token) -> Iterator[Offer]:
    model = typed.model
    step = before[max((at for at, each in enumerate(before) if each.place == "operator"), default=0) :]
    if model and typed.field and typed.place != "option":
        yield from _words(Kind.Constant, *choices(annotation(model, typed.field)))
        yield from _named(document, *names.wanted(typed), but=before)
        yield from _words(Kind.Keyword, *["each"] * (typed.statement == "policy"))
    if typed.place == "value" or (model and typed.field and model.model_fields[typed.field].is_required()):
        return
    places, given = model.places() if model else {}, {each.field for each in step}
    in_options = any(each.place == "option" for each in (*step, typed))
    for name, place in places.items():
        if model and name not in given:
            if typed.place == "option" and place == OPTION:
                yield Offer(name, Kind.Property, help.of_field(model, name))
            elif place.isalpha() and not in_options:
                yield Offer(place, Kind.Keyword, help.of_field(model, name))
    if typed.place == "item":
        yield from _words(Kind.Keyword, *["with"] * (OPTION in places.values() and not in_options), "then")
        yield from _words(Kind.Keyword, *["when"] * (before[-1].text == ")"))


def _in_clause(document: Document, before: list[Token], statement: str) -> Iterator[Offer]:
    last = keyword(before[-1].text)
    if len(before) == 1 and statement in {"tune", "expect"}:
        yield from _named(document, "policy")
    elif last in {"{", ",", "|", "&", "(", "is", "only"} and statement in {"expect", "overlap"}:
        yield from _named(document, "classes")
        if statement == "expect":
            yield from _words(Kind.Constant, *(("rejected", "deferred") if last == "is" else ("Θ",)))
    elif statement == "tune" and len(before) > 3 and last in {"maximise", "minimise", "to", ",", "and"}:
        yield from (Offer(name, Kind.Constant, METRICS[name].meaning) for name in TUNABLE)
    else:
        used = {keyword(each.text) for each in before} - {"to"}
        yield from _words(Kind.Keyword, *(word for word in CLAUSE_WORDS.get(statement, ()) if word not in used))
