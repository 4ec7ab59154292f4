"""Binds one written step to the operator model that it names."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import PurePath
from typing import Annotated, Any, Literal, get_args, get_origin

from demur_dsl.binding.strays import stray, unknown_operator, unknown_option
from demur_dsl.binding.values import choices, describe, read
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError, fault
from demur_dsl.errors import closest, listing
from demur_dsl.operators.base import ARGUMENT, OPTION, OTHER_OPTIONS, Operator, operators
from demur_dsl.syntax.tree import Atom, Call, Compound, Mark, Syntax, keyword

Resolve = Callable[[Syntax, str], Syntax]
"""Puts in the values of params and of `each`. It is told the word that the value belongs to."""


def bind_call(call: Call, kind: str, resolve: Resolve) -> Operator:
    model = operators(kind, call.operator.word).get(call.operator.word)
    if not model or call.operator.word == "when":
        raise unknown_operator(call, kind)
    faults: list[Diagnostic] = []
    values: dict[str, Any] = {}
    spans = {}
    others = []
    try:
        for name, introduction, written in assign(call, model, faults):
            place = model.places()[name]
            word = {OPTION: name, OTHER_OPTIONS: introduction.text}.get(place, introduction.word)
            if place == ARGUMENT and isinstance(values.get("at"), str):
                word = values["at"]  # In `at far 1%`, the rate goes by the word before it.
            if (f"{name}.{word}" if place == OTHER_OPTIONS else name) in spans:
                faults.append(Diagnostic(Code.DUPLICATE, f"`{word}` is given twice", written.span, "keep one"))
            spans[name] = written.span
            try:
                if place == OTHER_OPTIONS:
                    spans[f"{name}.{word}"] = written.span
                    setting = get_args(get_args(annotation(model, name))[0])[1]
                    others.append((word, read(resolve(written, word), setting, f"`{word}`")))
                    values[name] = tuple(others)
                else:
                    values[name] = _field(model, name, word, written, resolve)
            except PolicyError as error:
                faults += error.diagnostics
    except PolicyError as error:
        faults += error.diagnostics
    if faults := faults or list(_missing(call, model, set(spans))):
        raise PolicyError(*faults)
    return model(**values).located(call.span, spans)


def _field(model: type[Operator], name: str, word: str, written: Syntax, resolve: Resolve) -> Any:
    kind = annotation(model, name)
    # `minimise cost` keeps its meaning beside `param cost`.
    is_fixed = get_origin(kind) is Literal and len(get_args(kind)) == 1
    value = written if is_fixed else resolve(written, word)
    found = read(value, kind, f"`{word}`")
    if name in model.paths and isinstance(found, str) and (folder := value.span.source.folder):
        return PurePath(folder, found).as_posix()
    return found


@cache
def annotation(model: type[Operator], name: str) -> Any:
    """A field's type, with the limits that pydantic keeps apart from it."""
    field = model.model_fields[name]
    return Annotated[field.annotation, *field.metadata] if field.metadata else field.annotation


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
        elif arguments and not isinstance(item, Mark) and not _misplaced(item, model, arguments[0]):
            name = arguments.pop(0)
            listed = get_origin(annotation(model, name)) is tuple
            yield name, call.operator, _gather(item, items) if listed else item
        else:
            raise stray(item, items, call, model)
    options = {keyword(name): name for name, place in places.items() if place == OPTION}
    others = next((name for name, place in places.items() if place == OTHER_OPTIONS), None)
    for word, value in call.options:
        if word.word in options:
            yield options[word.word], word, value
        elif others and word.word not in prepositions:
            yield others, word, value
        else:
            faults.append(unknown_option(word, value, call, model))


def _misplaced(item: Syntax, model: type[Operator], argument: str) -> bool:
    """It is not the one word that may stand as this argument, as in `trisect betP`."""
    field = model.model_fields[argument]
    known = choices(field.annotation)
    return (
        isinstance(item, Atom)
        and describe(field.annotation) == listing(known[:1])
        and not field.is_required()
        and not closest(item.word, known)
    )


def _gather(first: Syntax, rest: list[Syntax]) -> Syntax:
    """`a, b, c` as a list."""
    if isinstance(first, Compound) and first.symbol == "[]":
        return first
    parts = [first]
    while len(rest) > 1 and isinstance(rest[0], Mark):
        parts.append(rest[1])
        del rest[:2]
    return Compound(first.span.through(parts[-1].span), "[]", tuple(parts))


def _missing(call: Call, model: type[Operator], given: set[str]) -> Iterator[Diagnostic]:
    for name, place in model.places().items():
        if name not in given and (field := model.model_fields[name]).is_required():
            how = {ARGUMENT: "", OPTION: f"`with {name}=` and "}.get(place, f"`{place}` and ")
            message = f"`{call.operator.text}` needs {field.description}"
            yield Diagnostic(
                Code.MISSING, message, call.span.after, f"expected {how}{describe(annotation(model, name))}"
            )
