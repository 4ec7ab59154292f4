"""Elements, numbers and operators in plain words."""

import inspect
from collections.abc import Iterable, Sequence

from demur.policy.decisions import FIRST_ANSWER, OUTCOMES, Answer, Decisions
from demur_dsl.frame import Frame
from demur_dsl.highlight import without_comments
from demur_dsl.operators.base import ARGUMENT, OTHER_OPTIONS, Operator

MEASURES = {
    "betP": "probability (betP)",
    "bel": "belief (bel)",
    "pl": "plausibility (pl)",
    "dsmp": "probability (DSmP)",
}
DEFINITIONS = {
    "betP": "betP is a probability: mass on several classes is shared equally among them.",
    "bel": "bel, the belief in an answer, is the mass that surely supports it.",
    "pl": "pl, the plausibility of an answer, is the mass that does not rule it out.",
    "dsmp": "DSmP is a probability: mass on several classes is shared in proportion to their own.",
}


def number(value: float) -> str:
    """Four figures, and more where four would round a doubt away."""
    return f"{value:.10g}" if 1e-10 < 1 - value < 1e-4 else f"{value + 0.0:.4g}"


def percent(share: float | str) -> str:
    return "a tuned share" if isinstance(share, str) else f"{100 * share:g}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def some(texts: Sequence[str], most: int, separator: str = ", ") -> str:
    return separator.join([*texts[:most], *([f"and {len(texts) - most:,} more"] if len(texts) > most else [])])


def indented(lines: Iterable[str], depth: int = 2) -> list[str]:
    return [" " * depth + line if line else "" for line in lines]


def spoken(frame: Frame, element: int) -> str:
    """`C|(A&B)` is "C or (A and B)"."""
    terms = [[frame.classes[member] for member in term] for term in frame.terms(element)]
    return " or ".join(
        f"({' and '.join(term)})" if len(term) > 1 < len(terms) else " and ".join(term) for term in terms
    )


def glossed(answer: Answer) -> str:
    return str(answer) if answer.precise else f"{answer}, that is {spoken(*answer)}"


def answer_of(decisions: Decisions, fate: int) -> Answer | None:
    return decisions.answers[fate - FIRST_ANSWER] if fate >= FIRST_ANSWER else None


def outcome(decisions: Decisions, fate: int) -> str:
    """The same words for the same answer, whichever step gave it."""
    answer = answer_of(decisions, fate)
    return f"decided {answer}" if answer else OUTCOMES[fate]


def written(spec: Operator) -> str:
    """As the user wrote it, on one line."""
    return without_comments(span.text) if (span := spec.span()) else spec.op


def summary(spec: Operator) -> str:
    return " ".join((inspect.getdoc(type(spec)) or "").partition("\n\n")[0].split())


def from_model(spec: Operator, arguments: bool = True) -> list[str]:
    """What any operator's model says of it: its docstring, and the meaning of each value that was given."""
    lines, fields = [summary(spec)], type(spec).model_fields
    skipped = {OTHER_OPTIONS} if arguments else {OTHER_OPTIONS, ARGUMENT}
    for name in (name for name, place in spec.places().items() if place not in skipped):
        value, span = getattr(spec, name), spec.span(name)
        if name != "using" and (spec.written(name) or value != fields[name].default):
            text = span.text if span and spec.written(name) and isinstance(value, tuple) else value
            lines.append(f"{name} = {number(text) if isinstance(text, float) else text}: {fields[name].description}.")
    return lines


def heading(name: str) -> str:
    """A lone sentence is a policy called `policy`."""
    return name if name.partition("[")[0] == "policy" else f"policy {name}"
