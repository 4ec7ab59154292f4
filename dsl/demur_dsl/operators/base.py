"""An operator is a pydantic model in a registry. Its syntax, checks and help all come from the model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, Self, TypeVar

from pydantic import BeforeValidator, Field, SerializeAsAny
from pydantic_core import PydanticUndefined

from demur_dsl.diagnostics import Diagnostic
from demur_dsl.errors import InputError, closest
from demur_dsl.frame import Terms
from demur_dsl.node import Node

if TYPE_CHECKING:
    from demur_dsl.scope import Scope

ENTRY_POINTS = "demur.operators"
KINDS = ("data", "features", "evidence", "policy", "scan", "study")
REQUIRED: Any = PydanticUndefined
ARGUMENT, OPTION, OTHER_OPTIONS = "<argument>", "<option>", "<other options>"


class Shape(Enum):
    """Marks a type whose syntax is not that of a plain list."""

    ELEMENT = "an element"
    RANGE = "a range"
    MAP = "a map"
    JOIN = "names joined by +"


Element = Annotated[Terms, Shape.ELEMENT]
Names = Annotated[tuple[str, ...], Shape.JOIN]
Share = Annotated[float, Field(ge=0, le=1)]
OpenShare = Annotated[float, Field(gt=0, lt=1)]
Positive = Annotated[float, Field(gt=0)]
Count = Annotated[int, Field(ge=1)]
Auto = Literal["auto"]
Space = Literal["2^Θ", "D^Θ"]


def slot(place: str, description: str, default: Any = REQUIRED) -> Any:
    """A field that is written at `place`: as an argument, after that preposition, or as an option."""
    return Field(default, description=description, json_schema_extra={"place": place})


def argument(description: str, default: Any = REQUIRED) -> Any:
    return slot(ARGUMENT, description, default)


def option(description: str, default: Any = None) -> Any:
    return slot(OPTION, description, default)


class Operator(Node):
    kind: ClassVar[str]
    """The statement that takes it."""
    paths: ClassVar[tuple[str, ...]] = ("path", "labels", "costs")
    """The fields that name files. In a used file they start at that file's folder."""
    op: str

    @classmethod
    @cache
    def places(cls) -> dict[str, str]:
        """For each field that users write, where it goes."""
        extras = {name: field.json_schema_extra for name, field in cls.model_fields.items()}
        return {name: str(extra["place"]) for name, extra in extras.items() if isinstance(extra, dict)}

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        """Faults beyond types and ranges. Runs again once the classes are known."""
        return ()

    def replace(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


class Flow(NamedTuple):
    """One kind of row that can be on its way between two steps."""

    region: Literal["", "boundary", "negative"] = ""
    answer: Literal["", "precise", "imprecise"] = ""


class Step(Operator):
    kind = "policy"
    answers: ClassVar[bool] = False
    routes: ClassVar[bool] = False
    """It marks rows as boundary or negative, and so is a level of a cascade."""
    tuned_by_default: ClassVar[bool] = False
    """Without `tune`, its `auto` values are chosen for the highest u65."""

    def passes(self, flow: Flow) -> Iterable[Flow]:
        """What can become of a row that the step does not settle."""
        return (flow,)

    @property
    def guarantees(self) -> bool:
        """It promises something of new rows, and so calibrates on a split of its own."""
        return False

    @property
    def learns(self) -> bool:
        """It sets a value on held-out training rows."""
        return bool(self.automatic)

    @property
    def contradictory(self) -> bool:
        """Its values cannot hold together. A sweep leaves out such combinations."""
        return False

    @property
    def oracle(self) -> bool:
        """It looks at a row's true class, so it can be studied and never used."""
        return False

    @property
    def automatic(self) -> list[str]:
        return [name for name in self.places() if name != "using" and getattr(self, name) == "auto"]

    @property
    def chains(self) -> tuple[tuple[Step, ...], ...]:
        """The steps inside this one."""
        return ()


class Reading(Step):
    """A step that looks at evidence."""

    using: str | None = slot("using", "the evidence to read, where there are several", None)

    @property
    def reads(self) -> Literal["evidence", "features", "nothing"]:
        return "evidence"


def walk(steps: Iterable[Step]) -> Iterator[Step]:
    """Every step in the order of the text, those in branches too."""
    for step in steps:
        yield step
        for chain in step.chains:
            yield from walk(chain)


_REGISTRY: dict[str, dict[str, type[Operator]]] = {}
_Model = TypeVar("_Model", bound=Operator)


def operator(model: type[_Model]) -> type[_Model]:
    """Registers a model under its kind and the default of its `op` field."""
    _REGISTRY.setdefault(model.kind, {})[model.model_fields["op"].default] = model
    return model


def operators(kind: str, wanted: str = "") -> dict[str, type[Operator]]:
    """The operators of one kind. Plug-ins are loaded only when the one that is wanted is not there yet."""
    if wanted not in _REGISTRY[kind]:
        _load_plug_ins()
    return _REGISTRY[kind]


@cache
def _load_plug_ins() -> None:
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINTS):
        try:
            entry.load()
        except ImportError as error:
            raise InputError(f"the plug-in `{entry.name}` cannot be loaded: {error}; mend or uninstall it") from error


def registered(kind: str) -> BeforeValidator:
    """Reads an operator from JSON as the model that its `op` names."""

    def resolve(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        name = str(value.get("op"))
        if name not in operators(kind, name):
            hint = (
                f"did you mean `{match}`?" if (match := closest(name, _REGISTRY[kind])) else "is its plug-in installed?"
            )
            raise ValueError(
                f"there is no {kind} operator `{name}`; {hint}" if "op" in value else "`op` is missing here"
            )
        return _REGISTRY[kind][name].model_validate(value)

    return BeforeValidator(resolve)


Steps = tuple[Annotated[SerializeAsAny[Step], registered("policy")], ...]
