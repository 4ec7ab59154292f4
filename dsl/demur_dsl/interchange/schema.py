"""The JSON Schema of a plan, with every operator that is registered."""

from typing import Any

from pydantic.json_schema import models_json_schema

from demur_dsl.node import Node
from demur_dsl.operators.base import KINDS, Operator, operators
from demur_dsl.plan import Plan


def plan_schema() -> dict[str, Any]:
    models = [model for kind in KINDS for model in operators(kind).values()]
    bases = {base for model in models for base in model.__mro__[1:] if issubclass(base, Operator)} - {*models}
    roots: list[type[Node]] = [Plan, *models, *sorted(bases, key=lambda base: base.__name__)]
    references, found = models_json_schema([(model, "validation") for model in roots])
    definitions = found["$defs"]

    def key(model: Any) -> str:
        return str(references[model, "validation"]["$ref"]).rpartition("/")[2]

    for model in models:
        definition = definitions[key(model)]
        definition["required"] = ["op", *definition.get("required", [])]
    # A plan's fields name a base class, which stands for any operator that is derived from it.
    for base in bases:
        derived = [references[model, "validation"] for model in models if issubclass(model, base)]
        definitions[key(base)] = {"title": base.__name__, "oneOf": derived}
    plan = definitions.pop(key(Plan))
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **plan, "$defs": definitions}
