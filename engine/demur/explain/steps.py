"""What each step does, for a reader who knows nothing of belief functions."""

from functools import singledispatch

from demur.explain.words import MEASURES, from_model, number, percent
from demur_dsl.frame import write
from demur_dsl.operators.answers import Conformal
from demur_dsl.operators.argmax import Argmax
from demur_dsl.operators.base import Operator
from demur_dsl.operators.reject import Reject
from demur_dsl.operators.trisect import Trisect

CONDITIONS = {
    "boundary": "rows that the last three-way step left in doubt",
    "negative": "rows that the last three-way step marked negative",
    "imprecise": "rows whose answer so far is not one class",
}
_GAUGES = {
    **{measure: f"the best class's {words}" for measure, words in MEASURES.items()},
    "margin": "the lead in probability of the best class over the second",
    "conflict": "the conflict among the sources",
    "ignorance": "the mass on Θ (what the evidence leaves wholly open)",
    "entropy": "the entropy of the classes' probabilities, in bits,",
    "novelty": "the distance from the training rows",
}
_SPACES = {
    "2^Θ": 'a class, or a union such as "A or B" for a row that could be either (together these are 2^Θ)',
    "D^Θ": 'a class, a union such as "A or B" for a row that could be either, or an intersection such as "A and B" '
    "for a row that is both at once (together with their mixtures these are D^Θ)",
}


@singledispatch
def meaning(spec: Operator) -> list[str]:
    """An operator with no words of its own here is explained by its model."""
    return from_model(spec)


def _value(value: float | str | None) -> str:
    return number(value) if isinstance(value, float) else "a value tuned on held-out training rows"


@meaning.register
def _argmax(spec: Argmax) -> list[str]:
    if spec.over is None:
        lines = [f"Answers with the class of highest {MEASURES[spec.measure]}."]
    else:
        lines = [f"Answers with {_SPACES[spec.over]}. The candidate of highest {MEASURES[spec.measure]} wins."]
    if spec.r is not None:
        lines.append(
            f"A wider answer is right more often and says less, so each score is divided by the candidate's size to "
            f"the power r, here {_value(spec.r)}. Raise r towards 1 for narrower answers; lower it to hedge more."
        )
    if spec.weights:
        weights = ", ".join(f"{write(terms)} by {number(weight)}" for terms, weight in spec.weights)
        lines.append(f"Some scores are multiplied: {weights}.")
    return lines


@meaning.register
def _reject(spec: Reject) -> list[str]:
    if spec.by is None:
        return ["Refuses to answer for every row that gets this far."]
    if spec.by not in _GAUGES:
        return from_model(spec)
    if not spec.criteria:
        return [
            "Refuses to answer unless the best class has at least as much belief (mass that surely supports it) as "
            "all the others together. It also refuses when the evidence says nothing at all."
        ]
    opening = f"Refuses to answer when {_GAUGES[spec.by]} is {'above' if spec.rejects_high else 'below'}"
    if spec.rate is not None:
        return [f"{opening} a threshold, set so that {percent(spec.rate)} of new rows of known classes are refused."]
    if spec.risk is not None:
        return [
            f"{opening} a threshold: the most lenient for which, with {percent(spec.confidence)} confidence, at most "
            f"{percent(spec.risk)} of the answers are wrong. Some training rows are set aside to certify that."
        ]
    return [f"{opening} {_value(spec.above if spec.rejects_high else spec.below)}."]


@meaning.register
def _trisect(spec: Trisect) -> list[str]:
    if spec.by in MEASURES:
        looked_at = f"{spec.target}'s {MEASURES[spec.by]}" if spec.target else _GAUGES[spec.by]
    elif spec.by == "recall":
        whose = "true class (an oracle, for studies only)" if spec.oracle else "predicted class"
        looked_at = f"how often held-out rows of the row's {whose} are recognised"
    else:
        return from_model(spec)
    alpha, beta = spec.thresholds
    lines = [f"Looks at {looked_at}. At or above {_value(alpha)}, the row is settled with that class."]
    if beta is not None:
        ending = f"decided as not {spec.target}" if spec.target else "rejected"
        lines.append(f"At or below {_value(beta)}, it goes on marked `negative`: {ending} unless a later step answers.")
    return [*lines, "Any other row goes on marked `boundary`: deferred unless a later step answers."]


@meaning.register
def _conformal(spec: Conformal) -> list[str]:
    rows = "the new rows of each class" if spec.per else "new rows"
    return [
        f"Answers with a set of classes that holds the true one for at least {percent(spec.coverage)} of {rows}, on "
        "average. Some training rows are set aside to find how wide that makes the sets. An empty set is a rejection."
    ]
