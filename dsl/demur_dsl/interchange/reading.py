"""Reads a plan from JSON, and makes the checks that a policy file gets as it is bound."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import ValidationError

from demur_dsl.binding.names import DEFAULT_FEATURES, Names
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError
from demur_dsl.errors import suggest
from demur_dsl.interchange.document import Path, load
from demur_dsl.interchange.misfits import misfits
from demur_dsl.metrics import METRICS, TUNABLE
from demur_dsl.node import Node
from demur_dsl.operators.base import Operator
from demur_dsl.operators.data import Columns
from demur_dsl.operators.evidence import Svm
from demur_dsl.plan import Constraint, Evidence, Expectation, Features, Goal, Plan
from demur_dsl.source import Source, Span

_NEVER_EMPTY = {"steps", "branches", "labels", "element", "masses"}


def read_plan(source: Source) -> Plan:
    """Raises a `PolicyError`. What `checker.check` finds is left to it."""
    value, places = load(source)
    try:
        plan = Plan.model_validate(value)
    except ValidationError as error:
        raise PolicyError(*misfits(error, places)) from None
    nodes = list(_locate(plan, (), places))
    faults = [*_twice(plan), *_overlap(plan), *(each for node in nodes for each in _values(node))]
    features = plan.features or (Features(name=DEFAULT_FEATURES, extractor=Columns()),)
    evidence = plan.evidence or (() if plan.verifies else (Evidence(name="svm", steps=(Svm(),)),))
    names = Names((each.name for each in features), (each.name for each in evidence))
    linked: Plan = _link(plan.model_copy(update={"features": features, "evidence": evidence}), names, faults)
    if faults:
        raise PolicyError(*faults)
    return linked


def _locate(value: Any, path: Path, places: Mapping[Path, Span]) -> Iterator[Node]:
    """Tells each node where it stands. A field that has its default counts as not written."""
    if isinstance(value, tuple):
        for place, part in enumerate(value):
            yield from _locate(part, (*path, place), places)
    elif isinstance(value, Node) and path in places:
        given = [name for name, field in type(value).model_fields.items() if getattr(value, name) != field.default]
        yield value.located(places[path], {name: places[*path, name] for name in given if (*path, name) in places})
        for name in given:
            yield from _locate(getattr(value, name), (*path, name), places)


def _link(value: Any, names: Names, faults: list[Diagnostic]) -> Any:
    if isinstance(value, tuple):
        return tuple(_link(part, names, faults) for part in value)
    if not isinstance(value, Node):
        return value
    node = value.model_copy(update={name: _link(part, names, faults) for name, part in value})
    try:
        return names.link(node) if isinstance(node, Operator) else node
    except PolicyError as error:
        faults += error.diagnostics
        return node


def _twice(plan: Plan) -> Iterator[Diagnostic]:
    for declared in (plan.data, plan.features, plan.evidence, plan.policies):
        first: dict[str, Node] = {}
        for each in declared:
            if first.setdefault(each.name, each) is not each:
                yield each.say(Code.DUPLICATE, f"`{each.name}` is declared twice", "give each its own name", at="name")


def _overlap(plan: Plan) -> Iterator[Diagnostic]:
    most, only = plan.overlap.most, plan.overlap.only
    if (most is not None and (most < 1 or only)) or any(len(term) < 2 for term in only):
        message = "`overlap` has either `most`, which is at least 1, or `only`, which lists intersections"
        yield plan.say(Code.OUT_OF_RANGE, message, at="overlap")


def _values(node: Node) -> Iterator[Diagnostic]:
    for name, value in node:
        if name in _NEVER_EMPTY and value == () and type(node).model_fields[name].is_required():
            yield node.say(Code.MISSING, f"`{name}` is empty", at=name)
    if isinstance(node, Goal | Constraint) and node.metric not in TUNABLE:
        message = f"`{node.metric}` is not a metric that can be tuned for"
        yield node.say(Code.UNKNOWN_NAME, message, suggest(node.metric, TUNABLE), at="metric")
    elif isinstance(node, Constraint) and METRICS[node.metric].is_share and not 0 <= node.bound <= 1:
        yield node.say(Code.OUT_OF_RANGE, f"`{node.metric}` lies between 0 and 1", at="bound")
    elif isinstance(node, Expectation) and any(mass < 0 for _, mass in node.masses):
        yield node.say(Code.OUT_OF_RANGE, "a mass is never negative", at="masses")
