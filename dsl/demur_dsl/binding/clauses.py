"""The statements that hold values and no steps: classes, unknown, overlap, tune and expect."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from demur_dsl.advice import respell
from demur_dsl.binding.cursor import Cursor
from demur_dsl.binding.params import Params
from demur_dsl.binding.values import read
from demur_dsl.diagnostics import Code, fault
from demur_dsl.frame import EXCLUSIVE, FREE, Overlap
from demur_dsl.metrics import METRICS, TUNABLE
from demur_dsl.operators.base import Count, Element, Shape, Share
from demur_dsl.plan import Class, Constraint, Expectation, Goal
from demur_dsl.syntax.tree import Atom, Compound, Statement, Syntax, is_word


def bind_labels(statement: Statement) -> list[Class]:
    """`classes` or `unknown`."""
    form = f'write `{statement.keyword.word} sand, "Ripple 45°"`: commas between names, and quotes around spaces'
    if len(statement.items) == 1 and isinstance(listed := statement.items[0], Compound) and listed.symbol == "[]":
        bare = listed.span.becomes(listed.span.text[1:-1])
        raise fault(Code.SYNTAX, "the names stand without brackets", listed.span, form, bare)
    cursor = Cursor(statement, form)
    classes: list[Class] = []
    while not classes or cursor.more(","):
        written = cursor.value("a name")
        name = read(written, str, "a class")
        labels = (name,)
        if statement.keyword.word == "classes" and cursor.skip("="):
            merged = read(cursor.value("the labels to merge"), tuple[str, ...] | str, "a merged class")
            if not (labels := (merged,) if isinstance(merged, str) else merged):
                raise fault(Code.MISSING, f"`{name}` merges no labels", written.span, "as in `rock=[Rock, Cobble]`")
        classes.append(Class(name=name, labels=labels).located(written.span))
    return classes


def bind_overlap(statement: Statement, params: Params) -> Overlap:
    cursor = Cursor(statement, "write `overlap any`, `overlap none`, `overlap at most 2` or `overlap only A&B, B&C`")
    overlap = {"any": FREE, "none": EXCLUSIVE}.get(word := cursor.need("any", "none", "at", "only"))
    if word == "at":
        cursor.need("most")
        overlap = Overlap(most=read(params.resolve(cursor.value("a number")), Count, "`at most`"))
    terms: list[tuple[str, ...]] = []
    while overlap is None and (not terms or cursor.more(",")):
        written = cursor.value("an intersection")
        terms += read(written, Element, "`only`")
        if min(map(len, terms)) < 2:
            raise fault(Code.WRONG_TYPE, "`only` lists intersections", written.span, "as in `overlap only A&B, B&C`")
    cursor.end()
    return overlap or Overlap(only=tuple(terms))


def bind_goal(statement: Statement, params: Params) -> tuple[Syntax, Goal]:
    """The name of the policy, and its goal."""
    cursor = Cursor(statement, "write `tune NAME to maximise accuracy subject to risk <= 2%, rejected <= 30%`")
    policy = cursor.value("the name of a policy")
    cursor.need("to")
    direction: Any = cursor.need("maximise", "minimise")
    metric = _metric(cursor.value("a metric"))
    constraints: list[Constraint] = []
    if cursor.items:
        cursor.need("subject to")
        while not constraints or cursor.more(",", "and"):
            name = _metric(written := cursor.value("a metric"))
            relation: Any = cursor.need("<=", ">=")
            bound = read(
                params.resolve(cursor.value("a number")), Share if METRICS[name].is_share else float, f"`{name}`"
            )
            constraints.append(Constraint(metric=name, relation=relation, bound=bound).located(written.span))
    return policy, Goal(direction=direction, metric=metric, constraints=tuple(constraints)).located(statement.span)


def _metric(value: Syntax, known: Sequence[str] = TUNABLE) -> str:
    if isinstance(value, Atom) and value.word in known:
        return value.word
    advice = respell(value.span.text, known, value.span)
    if is_word(value, "unknown_rejected", "open_auroc", "oscr"):
        advice = ("unknown classes are never tuned on; set the threshold with `rate=`",)
    raise fault(Code.UNKNOWN_NAME, f"`{value.span.text}` is not a metric that can be tuned for", value.span, *advice)


def bind_expectation(statement: Statement, params: Params) -> Expectation:
    cursor = Cursor(statement, "write `expect NAME given {A: 0.8, Θ: 0.2} is A`, or `is rejected`, `is deferred`")
    policy = cursor.value("the name of a policy")
    cursor.need("given")
    masses = cursor.value("a mass function")
    cursor.need("is")
    result = cursor.value("an answer")
    cursor.end()
    outcome: Literal["decided", "rejected", "deferred"] = (
        "rejected" if is_word(result, "rejected") else "deferred" if is_word(result, "deferred") else "decided"
    )
    return Expectation(
        policy=read(policy, str, "`expect`"),
        masses=read(params.resolve(masses), Annotated[tuple[tuple[Element, Share], ...], Shape.MAP], "`given`"),
        outcome=outcome,
        answer=read(result, Element, "`is`") if outcome == "decided" else (),
    ).located(statement.span, {"policy": policy.span, "masses": masses.span, "answer": result.span})
