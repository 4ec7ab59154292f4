"""Follows every kind of row through a policy, to find steps that none reaches and goals that are missing."""

from collections.abc import Iterator, Sequence

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.base import Flow, Step, walk
from demur_dsl.operators.flow import When
from demur_dsl.operators.reject import Reject
from demur_dsl.plan import Plan, Policy

_EMPTY_BRANCH = {
    "imprecise": "no step before it answers with more than one class",
    "boundary": "no step before it marks a boundary region",
    "negative": "no step before it marks a negative region",
}


def check_policy(policy: Policy, plan: Plan) -> Iterator[Diagnostic]:
    reached: list[Step] = []
    warnings: list[Diagnostic] = []
    _follow(policy.steps, {Flow()}, reached, warnings)
    yield from warnings
    if not any(step.answers for step in reached):
        hint = "end it with a step that answers, such as `then argmax betP`"
        yield policy.steps[-1].say(Code.NEVER_ANSWERS, "no step of this policy can answer", hint)
    yield from _check_goal(policy)
    certified = False
    for step in walk(policy.steps):
        if certified and step.guarantees:
            message = "this step would change the answers whose risk is certified before it"
            yield step.say(Code.BROKEN_GUARANTEE, message, "move the step with `risk=` after it")
        certified |= isinstance(step, Reject) and step.guarantees
    for step in policy.readings:
        if step.reads == "features" and plan.find_evidence(step.using) and not plan.views_read(step):
            hint = "declare `features NAME = columns ...` and write `using NAME`"
            yield step.say(Code.MISSING, f"`{step.using}` is read from columns and has no features", hint, at="using")


def _follow(steps: Sequence[Step], flows: set[Flow], reached: list[Step], warnings: list[Diagnostic]) -> set[Flow]:
    for step in steps:
        if not flows:
            hint = "the step before it settles every row"
            warnings.append(step.say(Code.UNREACHABLE, "no row reaches this step", hint))
            break
        reached.append(step)
        if not isinstance(step, When):
            flows = {after for flow in flows for after in step.passes(flow)}
            continue
        merged: set[Flow] = set()
        for branch in step.branches:
            if taken := set(filter(branch.takes, flows)):
                merged |= _follow(branch.steps, taken, reached, warnings)
            else:
                hint = _EMPTY_BRANCH[branch.condition]
                warnings.append(branch.say(Code.UNREACHABLE, "no row reaches this branch", hint))
            flows = flows - taken
        flows |= merged
    return flows


def _check_goal(policy: Policy) -> Iterator[Diagnostic]:
    automatic = [step for step in walk(policy.steps) if step.automatic]
    if policy.goal and not automatic:
        hint = "write `auto` in place of a threshold or of `r`"
        yield policy.goal.say(Code.NO_GOAL, f"`{policy.family}` has no `auto` value to tune", hint)
    for step in automatic:
        if not policy.goal and not step.tuned_by_default:
            hint = f"add `tune {policy.family} to maximise accuracy subject to risk <= 2%`"
            yield step.say(Code.NO_GOAL, "an `auto` threshold needs a goal", hint, at=step.automatic[0])
