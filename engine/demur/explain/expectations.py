"""Runs a file's `expect` statements."""

from collections.abc import Iterator
from dataclasses import dataclass

from demur.explain.literal import Literal, feature_judges
from demur.explain.subject import Subject
from demur.explain.trace import trace
from demur.explain.words import answer_of, indented, outcome
from demur.notes import tell
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import InputError
from demur_dsl.frame import write
from demur_dsl.plan import Expectation, Policy


@dataclass(frozen=True)
class Test:
    passed: bool
    headline: str
    trace: list[str]
    """Of a failure."""


def run_expectations(subject: Subject) -> Iterator[Test]:
    """One test for each statement and each policy that it names."""
    plan = subject.plan
    if plan.expectations and not plan.classes and not plan.data:
        hint = "add a line such as `classes A, B, C`"
        raise PolicyError(plan.expectations[0].say(Code.MISSING, "`expect` needs to know all the classes", hint))
    for expectation in plan.expectations:
        for policy in subject.policies([expectation.policy]):
            yield _test(subject, expectation, policy)


def _test(subject: Subject, expectation: Expectation, policy: Policy) -> Test:
    procedure, place = subject.procedure(policy), expectation.span() or "expect"
    try:
        row = Literal(subject.literal(expectation.masses))
    except InputError as error:
        raise PolicyError(expectation.say(Code.OUT_OF_RANGE, str(error), at="masses")) from None
    if feature_judges(procedure):
        tell(f"{place}: masses have no features, so the `novelty` step of `{policy.name}` is not tested")
    decisions = procedure.run(row).decisions
    got, answer = outcome(decisions, decisions.fates[0]), answer_of(decisions, decisions.fates[0])
    if answer and expectation.outcome == "decided":
        # Read on a model with intersections if either has one, as `A|(B&C)` is just `A` without them.
        hyper = any(len(term) > 1 for term in (*expectation.answer, *answer.terms))
        frame = subject.setting.frame("D^Θ" if hyper else None)
        passed = frame.element(expectation.answer) == frame.read(answer.element, answer.frame)
    else:
        passed = got == expectation.outcome
    if passed:
        return Test(True, f"{place}: ok: {policy.name} is {got}", [])
    wanted = f"decided {write(expectation.answer)}" if expectation.answer else expectation.outcome
    opening = f"{place}: FAILED: {policy.name} should be {wanted}, and is {got}"
    return Test(False, opening, [*indented(trace(procedure, row)), ""])
