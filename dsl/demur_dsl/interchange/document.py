"""JSON text as values, with the place of each."""

import json
import re
from typing import Any

from demur_dsl.diagnostics import Code, fault
from demur_dsl.source import Source, Span

MAX_DEPTH = 160
"""Enough for branches that are nested as deep as a policy file allows."""

Path = tuple[str | int, ...]
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"(\s*:)?|[\[\]{},]|[^\s\[\]{},]+')


def load(source: Source) -> tuple[Any, dict[Path, Span]]:
    start = Span(source, 0, 1)
    try:
        return json.loads(source.text), _places(source)
    except json.JSONDecodeError as error:
        raise fault(Code.SYNTAX, f"this is not JSON: {error.msg.lower()}", Span(source, error.pos, error.pos)) from None
    except RecursionError:
        raise fault(Code.TOO_LARGE, f"brackets are nested more than {MAX_DEPTH} deep", start) from None
    except ValueError:
        raise fault(Code.TOO_LARGE, "a number here has thousands of digits", start) from None


def _places(source: Source) -> dict[Path, Span]:
    places: dict[Path, Span] = {}
    path: list[str | int] = []
    for token in _TOKEN.finditer(source.text):
        text, span = token[0], Span(source, *token.span())
        if token[1]:
            path[-1] = json.loads(text.removesuffix(token[1]))
        elif text == ",":
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else ""
        elif text in {"]", "}"}:
            path.pop()
            places[tuple(path)] = places[tuple(path)].through(span)
        else:
            places[tuple(path)] = span
            path += [0] if text == "[" else [""] if text == "{" else []
        if len(path) > MAX_DEPTH:
            raise RecursionError
    return places
