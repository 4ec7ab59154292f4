"""The operator reference, written from the registry: `python -m demur_dsl.reference > docs/operators.md`."""

import inspect
import sys
from collections.abc import Iterator
from typing import Any, get_args

from demur_dsl.advice import as_name
from demur_dsl.binding.calls import annotation
from demur_dsl.binding.values import BOUNDS, describe
from demur_dsl.operators.base import ARGUMENT, KINDS, OPTION, OTHER_OPTIONS, Operator, operators

_INTRODUCTION = """# Operators

`make docs` writes this page from the operators' models. [The language](language.md) says how steps are put together,
and [Adding an operator](extending.md) how to write one. An argument follows the operator's name, a preposition takes
one value, and options follow `with`."""
_SPECIAL = {"when": "when CONDITION (STEPS) [when CONDITION (STEPS)]...", "evidence": "NAME"}


def reference() -> str:
    """Markdown on the built-in operators."""
    built_in = {
        kind: {
            name: model for name, model in sorted(operators(kind).items()) if model.__module__.startswith("demur_dsl.")
        }
        for kind in KINDS
    }
    index = (
        f"| [`{kind}`](#{kind}) | {', '.join(f'`{name}`' for name in models)} |" for kind, models in built_in.items()
    )
    blocks = [_INTRODUCTION, "\n".join(["| Statement | Operators |", "|---|---|", *index])]
    for kind, models in built_in.items():
        blocks += [f"## {kind}", *(block for name, model in models.items() for block in _entry(name, model))]
    return "\n\n".join(blocks) + "\n"


def _entry(name: str, model: type[Operator]) -> Iterator[str]:
    yield f"### `{name}`"
    yield inspect.cleandoc(model.__doc__ or "")
    rank = {ARGUMENT: 0, OPTION: 2, OTHER_OPTIONS: 3}
    own = list(inspect.get_annotations(model))
    places = sorted(model.places().items(), key=lambda item: (rank.get(item[1], 1), item[0] not in own))
    phrases = (
        _written(field, place) if model.model_fields[field].is_required() else f"[{_written(field, place)}]"
        for field, place in places
        if rank.get(place, 1) < 2
    )
    options = ["[with OPTION, ...]"] if places and rank.get(places[-1][1], 1) >= 2 else []
    yield f"    {_SPECIAL.get(name) or ' '.join([name, *phrases, *options])}"
    if places:
        rows = (_row(model, field, place) for field, place in places)
        yield "\n".join(["| Written | Takes | Default | Meaning |", "|---|---|---|---|", *rows])


def _written(field: str, place: str) -> str:
    return {ARGUMENT: field.upper(), OPTION: f"{field}=", OTHER_OPTIONS: "NAME="}.get(
        place, f"{place} {field.upper() if field != place else 'VALUE'}"
    )


def _row(model: type[Operator], name: str, place: str) -> str:
    field, kind = model.model_fields[name], annotation(model, name)
    limits = " and ".join(dict.fromkeys(_limits(kind)))
    takes = (
        "a path"
        if name in model.paths and "a name" in describe(kind)
        else "any value"
        if place == OTHER_OPTIONS
        else describe(kind) + (f" ({limits})" if limits else "")
    )
    default = "required" if field.is_required() else "" if field.default in (None, ()) else f"`{_value(field.default)}`"
    cells = f"`{_written(name, place)}`", takes, default, field.description or ""
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _limits(kind: Any) -> Iterator[str]:
    yield from (f"{word} {getattr(kind, key):,}" for key, word in BOUNDS.items() if hasattr(kind, key))
    for part in (*get_args(kind), *getattr(kind, "metadata", ())):
        yield from _limits(part)


def _value(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_value, value))}]"
    return (
        f"{value:g}" if isinstance(value, float) else as_name(value) if isinstance(value, str) else str(value).lower()
    )


if __name__ == "__main__":
    sys.stdout.buffer.write(reference().encode())
