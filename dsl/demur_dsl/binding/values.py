"""Reads a value as the type of the field that it fills, so `007` is a number in one place and a class in another."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from demur_dsl.advice import Advice
from demur_dsl.diagnostics import Code, PolicyError, fault
from demur_dsl.elements import terms_of
from demur_dsl.errors import closest, listing
from demur_dsl.operators.base import Shape
from demur_dsl.source import Source
from demur_dsl.syntax.parser import parse_value
from demur_dsl.syntax.tree import Atom, Compound, Each, Map, Syntax, keyword

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?"
_NUMBER = re.compile(rf"([-+]?{_DECIMAL})\s*(?:(%)|/\s*({_DECIMAL}))?", re.IGNORECASE)
BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}
_CONSTANTS = {"true": True, "false": False, "none": None}
_SYNONYMS = {"belief": "bel", "plausibility": "pl", "pignistic": "betP", "probability": "betP", "powerset": "2^Θ"}
_SHAPES = {
    Shape.ELEMENT: "an element such as `A|B`",
    Shape.RANGE: "a range such as `2..6`",
    Shape.MAP: "a map such as `{A: 0.5}`",
    Shape.JOIN: "a name",
}


class _Mismatch(Exception):
    """The value is not of this type, though it may be of another in a union."""


def read(value: Syntax, annotation: Any, what: str) -> Any:
    """The Python value for a field; `what` names the field in messages."""
    if isinstance(value, Each):
        raise fault(Code.MISPLACED, "`each` works only in the steps of a policy", value.span, "give one value here")
    try:
        return _read(value, annotation, what)
    except _Mismatch:
        message = f"{what} takes {describe(annotation)}, not `{value.span.text}`"
        raise fault(Code.WRONG_TYPE, message, value.span, *_likely(value, annotation, what)) from None


def _likely(value: Syntax, annotation: Any, what: str) -> Advice:
    """The first of the usual corrections that fits."""
    text, known = value.span.text, choices(annotation)
    guesses = [closest(re.sub("(?i)theta|omega|Ω", "Θ", text), known), _SYNONYMS.get(keyword(text))]
    guesses += [
        re.sub(r"^\[?(\d+) *(?:[-–,]|\.\.\.) *(\d+)\]?$", r"\1..\2", text),
        text.strip('"'),
        text.removesuffix(".0"),
    ]
    for guess in filter(None, guesses):
        with suppress(_Mismatch, PolicyError):
            _read(parse_value(Source.of(guess)), annotation, what)
            return f"did you mean `{guess}`?", value.span.becomes(guess)
    return ("",)


def number(value: Syntax) -> Decimal | None:
    """Exact, so that `7%` is the float 0.07."""
    if not (
        isinstance(value, Atom) and not value.quoted and (match := _NUMBER.fullmatch(value.text.replace("−", "-")))
    ):
        return None
    divisor = Decimal(100 if match[2] else match[3] or 1)
    return Decimal(match[1]) / divisor if divisor and math.isfinite(Decimal(match[1]) / divisor) else None


def choices(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for part in _alternatives(annotation) if part is not annotation for choice in choices(part)]


def takes_elements(annotation: Any) -> bool:
    return annotation is Shape.ELEMENT or any(map(takes_elements, get_args(annotation)))


def describe(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return next((_SHAPES[mark] for mark in arguments[1:] if isinstance(mark, Shape)), describe(arguments[0]))
    if origin is Literal:
        return listing(arguments)
    if origin in {Union, UnionType}:
        return " or ".join(dict.fromkeys(describe(part) for part in arguments if part is not NoneType))
    return {float: "a number", int: "a whole number", str: "a name", bool: "`true`, `false`"}.get(annotation, "a list")


def _alternatives(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in {Union, UnionType} else (annotation,)


def _read(value: Syntax, annotation: Any, what: str) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        if shape := next((mark for mark in arguments[1:] if isinstance(mark, Shape)), None):
            return _read_shape(value, shape, get_args(arguments[0]), what)
        limits = (limit for mark in arguments[1:] for limit in getattr(mark, "metadata", [mark]))
        return _within(_read(value, arguments[0], what), limits, value, what)
    if origin in {Union, UnionType}:
        return _read_union(value, arguments, what)
    if origin is tuple and isinstance(value, Compound) and value.symbol == "[]":
        return tuple(read(part, arguments[0], what) for part in value.parts)
    if isinstance(value, Atom):
        if origin is Literal and (match := [each for each in arguments if keyword(each) == keyword(value.text)]):
            return match[0]
        if annotation is str:
            return value.text
        if annotation is bool and value.word in {"true", "false"}:
            return _CONSTANTS[value.word]
        if annotation is float and (exact := number(value)) is not None:
            return float(exact)
        if annotation is int and not value.quoted and re.fullmatch(r"[-+]?\d{1,18}", value.text):
            return int(value.text)
    raise _Mismatch


def _read_union(value: Syntax, alternatives: tuple[Any, ...], what: str) -> Any:
    if bool in alternatives and isinstance(value, Atom) and value.word in _CONSTANTS:
        return _CONSTANTS[value.word]
    faults = []
    for alternative in alternatives:
        try:
            return _read(value, alternative, what)
        except PolicyError as error:
            faults.append(error)
        except _Mismatch:
            continue
    raise faults[0] if faults else _Mismatch


def _read_shape(value: Syntax, shape: Shape, arguments: tuple[Any, ...], what: str) -> Any:
    if shape is Shape.ELEMENT and (isinstance(value, Atom) or (isinstance(value, Compound) and value.symbol in "|&")):
        return terms_of(value)
    if shape is Shape.MAP and isinstance(value, Map):
        key_type, value_type = get_args(arguments[0])
        return tuple((read(key, key_type, what), read(entry, value_type, what)) for key, entry in value.pairs)
    if shape is Shape.JOIN:
        names = value.parts if isinstance(value, Compound) and value.symbol == "+" else (value,)
        return tuple(dict.fromkeys(_read(name, str, what) for name in names))
    if shape is Shape.RANGE:
        bounds = value.parts if isinstance(value, Compound) and value.symbol == ".." else (value, value)
        if any(isinstance(bound, Atom) and re.fullmatch(r"\d+-\d+|\d*\.\d+", bound.word) for bound in bounds):
            raise _Mismatch
        return tuple(_read(bound, kind, what) for bound, kind in zip(bounds, arguments, strict=True))
    raise _Mismatch


def _within(found: Any, limits: Iterable[Any], value: Syntax, what: str) -> Any:
    bounds = {name: getattr(limit, name) for limit in limits for name in BOUNDS if hasattr(limit, name)}
    if all(getattr(found, f"__{name}__")(bound) for name, bound in bounds.items()):
        return found
    wanted = " and ".join(f"{BOUNDS[name]} {bound:,}" for name, bound in bounds.items())
    meant_percent = (
        bounds.get("le", bounds.get("lt")) == 1 and 1 <= found < 100 and value.span.text.replace(".", "").isdigit()
    )
    percent = f"{value.span.text}%"
    advice: Advice = (f"did you mean `{percent}`?", value.span.becomes(percent)) if meant_percent else ("",)
    raise fault(Code.OUT_OF_RANGE, f"{what} must be {wanted}, and this is {value.span.text}", value.span, *advice)
