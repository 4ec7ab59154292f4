"""Binds one written step to the operator model that it names."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Annotated, Any, get_args, get_origin

from demur_dsl.binding.values import describe, read
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError, fault
from demur_dsl.errors import closest, listing, suggest
from demur_dsl.operators.base import ARGUMENT, OPTION, OTHER_OPTIONS, Operator, operators
from demur_dsl.syntax.tree import Atom, Call, Compound, Mark, Syntax, keyword

Resolve = Callable[[Syntax, str], Syntax]
"""Puts in the values of params and of `each`. It is told the word that the value belongs to."""


def bind_call(call: Call, kind: str, resolve: Resolve) -> Operator:
    model = _model(call.operator, kind)
    faults: list[Diagnostic] = []
    values: dict[str, Any] = {}
    spans = {}
    others = []
    try:
        for name, introduction, written in assign(call, model, faults):
            word = (
                name
                if model.places()[name] == OPTION
                else introduction.text
                if model.places()[name] == OTHER_OPTIONS
                else introduction.word
            )
            if name in spans and model.places()[name] != OTHER_OPTIONS:
                faults.append(Diagnostic(Code.DUPLICATE, f"`{word}` is given twice", written.span, "keep one"))
            spans[name] = written.span
            try:
                if model.places()[name] == OTHER_OPTIONS:
                    spans[f"{name}.{word}"] = written.span
                    setting = get_args(get_args(annotation(model, name))[0])[1]
                    others.append((word, read(resolve(written, word), setting, f"`{word}`")))
                    values[name] = tuple(others)
                else:
                    values[name] = read(resolve(written, word), annotation(model, name), f"`{word}`")
            except PolicyError as error:
                faults += error.diagnostics
    except PolicyError as error:
        faults += error.diagnostics
    if faults := faults or list(_missing(call, model, set(spans))):
        raise PolicyError(*faults)
    return model(**values).located(call.span, spans)


@cache
def annotation(model: type[Operator], name: str) -> Any:
    """A field's type, with the limits that pydantic keeps apart from it."""
    field = model.model_fields[name]
    return Annotated[field.annotation, *field.metadata] if field.metadata else field.annotation


def _model(word: Atom, kind: str) -> type[Operator]:
    known = operators(kind, word.word)
    if word.word in known:
        return known[word.word]
    hint = suggest(word.text, known)
    if word.text.lower().endswith((".csv", ".tsv", ".arff")):
        hint = f'write `table "{word.text}"`'
    elif word.word in {"bel", "pl", "betp", "dsmp", "max"}:
        hint = f"write `argmax {'betP' if word.word == 'max' else word.text}`"
    noun = "a step" if kind == "policy" else f"a kind of {kind}"
    raise fault(Code.UNKNOWN_OPERATOR, f"`{word.text}` is not {noun}", word.span, hint)


def assign(call: Call, model: type[Operator], faults: list[Diagnostic]) -> Iterator[tuple[str, Atom, Syntax]]:
    """Each written value, with its field and the word that introduces it."""
    places = model.places()
    prepositions = {place: name for name, place in places.items() if place.isalpha()}
    arguments = [name for name, place in places.items() if place == ARGUMENT]
    items = list(call.items)
    while items:
        item = items.pop(0)
        if isinstance(item, Atom) and item.word in prepositions:
            name = prepositions[item.word]
            if not items or isinstance(items[0], Mark):
                hint = f"expected {describe(annotation(model, name))}"
                raise fault(Code.MISSING, f"a value must follow `{item.text}`", item.span.after, hint)
            yield name, item, items.pop(0)
        elif arguments and not isinstance(item, Mark):
            name = arguments.pop(0)
            listed = get_origin(annotation(model, name)) is tuple
            yield name, call.operator, _gather(item, items) if listed else item
        else:
            raise _stray(item, items, call, model)
    options = {keyword(name): name for name, place in places.items() if place == OPTION}
    others = next((name for name, place in places.items() if place == OTHER_OPTIONS), None)
    for word, value in call.options:
        if word.word in options:
            yield options[word.word], word, value
        elif others and word.word not in prepositions:
            yield others, word, value
        else:
            hint = suggest(word.text, options.values()) if options else "it takes none"
            if word.word in prepositions:
                hint = f"write `{word.text} {value.span.text}` before `with`"
            elif word.word in operators(model.kind):
                hint = f"write `then` before `{word.text}`, with no comma"
            message = f"`{call.operator.text}` has no option `{word.text}`"
            faults.append(Diagnostic(Code.UNKNOWN_OPTION, message, word.span, hint))


def _gather(first: Syntax, rest: list[Syntax]) -> Syntax:
    """`a, b, c` as a list."""
    if isinstance(first, Compound) and first.symbol == "[]":
        return first
    parts = [first]
    while len(rest) > 1 and isinstance(rest[0], Mark):
        parts.append(rest[1])
        del rest[:2]
    return Compound(first.span.through(parts[-1].span), "[]", tuple(parts))


def _stray(item: Syntax, rest: list[Syntax], call: Call, model: type[Operator]) -> PolicyError:
    text, places = item.span.text, model.places()
    words = [place for place in places.values() if place.isalpha()]
    follower = rest[0].span.text if rest else ""
    if isinstance(item, Mark):
        hint = "write a decimal point in place of the comma" if follower[:1].isdigit() else "`then` joins steps"
    elif keyword(text) in operators(model.kind):
        hint = f"write `then` before `{text}`"
    elif places.get(keyword(text)) == OPTION:
        hint = f"options follow `with`: `with {text} {follower}`"
    elif match := closest(text, [*words, "then", "with"]):
        hint = f"did you mean `{match}`?"
    elif "by" in words and item is call.items[0]:
        hint = f"write `{call.operator.text} by {text}`"
    elif keyword(text) in {"2^theta", "d^theta"} and "over" in words:
        hint = f"write `over {text}`"
    else:
        hint = f"expected {listing([*words, 'with', 'then'])}; a name with spaces needs quotes"
    return fault(Code.MISPLACED, f"`{text}` cannot stand here in `{call.operator.text}`", item.span, hint)


def _missing(call: Call, model: type[Operator], given: set[str]) -> Iterator[Diagnostic]:
    for name, place in model.places().items():
        if name not in given and (field := model.model_fields[name]).is_required():
            how = {ARGUMENT: "", OPTION: f"`with {name}=` and "}.get(place, f"`{place}` and ")
            message = f"`{call.operator.text}` needs {field.description}"
            yield Diagnostic(
                Code.MISSING, message, call.span.after, f"expected {how}{describe(annotation(model, name))}"
            )
