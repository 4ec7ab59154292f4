"""Finds what is wrong with a plan beyond the types and ranges of its values."""

from collections.abc import Iterator, Mapping

from demur_dsl.checker import cuts, declarations, policies, verification
from demur_dsl.checker.scans import check_scan
from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.errors import TooLargeError
from demur_dsl.operators.base import Operator, walk
from demur_dsl.plan import Plan
from demur_dsl.scope import Scope, Traits


def check(
    plan: Plan, classes: tuple[str, ...] | None = None, given: Mapping[str, Traits] | None = None
) -> Iterator[Diagnostic]:
    """`classes` and `given` are what the data has told: the frame, and the traits of evidence read from columns."""
    traits, cycles = declarations.evidence_traits(plan, given or {})
    yield from cycles
    scope = Scope(classes or plan.class_names or None, plan.overlap, traits)
    frame_faults = list(declarations.check_frame(plan, scope))
    yield from frame_faults
    if frame_faults:
        scope = Scope(None, plan.overlap, traits)
    yield from declarations.check_data(plan)
    yield from cuts.check_cuts(plan)
    yield from declarations.check_baseline(plan)
    yield from check_scan(plan)
    yield from verification.check_verification(plan)
    yield from declarations.check_evidence(plan)
    yield from declarations.check_expectations(plan, scope)
    for policy in plan.policies:
        yield from policies.check_policy(policy, plan)
    for operator in _operators(plan):
        try:
            yield from operator.check(scope)
        except TooLargeError as error:
            message, _, way_out = str(error).partition("; ")
            yield operator.say(Code.TOO_LARGE, message, way_out, at="over")


def _operators(plan: Plan) -> Iterator[Operator]:
    yield from (step for data in plan.data for step in (data.loader, data.cut) if step)
    yield from (step for features in plan.features for step in (features.extractor, *features.then))
    yield from (step for evidence in plan.evidence for step in evidence.steps)
    yield from (step for policy in plan.policies for step in walk(policy.steps))
    yield from plan.scan
    yield plan.study
