"""Puts what pydantic refuses in the language's words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from demur_dsl.binding.values import BOUNDS
from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.errors import suggest
from demur_dsl.interchange.document import Path
from demur_dsl.operators.base import KINDS, operators
from demur_dsl.source import Span

_SHAPES = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "string": "text",
    "bool": "true or false",
}
_SHAPES |= {"tuple": "a list", "too": "a list of another length", "model": "an object", "dataclass": "an object"}


def misfits(error: ValidationError, places: Mapping[Path, Span]) -> Iterator[Diagnostic]:
    wrong: dict[Path, list[ErrorDetails]] = defaultdict(list)
    for each in error.errors():
        # The rest of a location names the alternatives of a union.
        path = next(each["loc"][:size] for size in range(len(each["loc"]), -1, -1) if each["loc"][:size] in places)
        if each["type"] == "missing" and isinstance(field := each["loc"][-1], str):
            yield Diagnostic(
                Code.MISSING, f"`{field}` is missing here", places[path], "`demur schema` lists the fields"
            )
        elif each["type"] in {"extra_forbidden", "unexpected_keyword_argument"}:
            yield Diagnostic(
                Code.UNKNOWN_OPTION, f"there is no field `{path[-1]}`", places[path], _fields(path, places)
            )
        elif each["type"] == "value_error":
            message, _, hint = str(each["ctx"]["error"]).partition("; ")
            yield Diagnostic(Code.UNKNOWN_OPERATOR, message, places.get((*path, "op"), places[path]), hint)
        else:
            wrong[path].append(each)
    for path, failures in wrong.items():
        name = next((f"`{part}`" for part in reversed(path) if isinstance(part, str)), "a plan")
        limits = [
            (word, each["ctx"][key]) for each in failures for key, word in BOUNDS.items() if key in each.get("ctx", {})
        ]
        if limits:
            yield Diagnostic(Code.OUT_OF_RANGE, f"{name} must be {limits[0][0]} {limits[0][1]:g}", places[path])
        else:
            yield Diagnostic(
                Code.WRONG_TYPE, f"{name} takes {' or '.join(dict.fromkeys(map(_wanted, failures)))}", places[path]
            )


def _wanted(failure: ErrorDetails) -> str:
    if failure["type"] == "literal_error":
        return str(failure["ctx"]["expected"]).replace("'", "`")
    return _SHAPES.get(failure["type"].partition("_")[0], "another value")


def _fields(path: Path, places: Mapping[Path, Span]) -> str:
    name = places[(*path[:-1], "op")].text.strip('"') if (*path[:-1], "op") in places else ""
    models = [model for kind in KINDS if (model := operators(kind).get(name))]
    known = [field for model in models for field in model.model_fields]
    return suggest(str(path[-1]), known) if known else "`demur schema` lists the fields"
