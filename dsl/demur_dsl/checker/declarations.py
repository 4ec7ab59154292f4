"""Checks of the statements around the policies."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.frame import MASS_SLACK
from demur_dsl.operators.study import Split
from demur_dsl.plan import Evidence, Features, Plan
from demur_dsl.scope import Scope, Traits


def evidence_traits(plan: Plan, given: Mapping[str, Traits]) -> tuple[dict[str, Traits], list[Diagnostic]]:
    by_name = {each.name: each for each in plan.evidence}
    try:
        order = list(TopologicalSorter({name: each.steps[0].inputs for name, each in by_name.items()}).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"evidence is made from itself: {' → '.join(cycle)}"
        return {}, [by_name[cycle[0]].say(Code.CYCLE, message, "one of these must start from features or columns")]
    traits: dict[str, Traits] = {}
    for evidence in (by_name[name] for name in order if name in by_name):
        head, *rest = evidence.steps
        inputs = [traits.get(name, Traits(intersections=None)) for name in head.inputs]
        traits[evidence.name] = given.get(evidence.name) or head.traits(inputs)
        for step in rest:
            traits[evidence.name] = step.traits([traits[evidence.name]]) if step.follows else Traits()
    return traits, []


def check_frame(plan: Plan, scope: Scope) -> Iterator[Diagnostic]:
    names: Counter[str] = Counter()
    labels = Counter(plan.unknown)
    for each in plan.classes:
        names[each.name] += 1
        labels.update(each.labels)
        if twice := [label for label in each.labels if labels[label] > 1] or [each.name] * (names[each.name] - 1):
            role = "both a class and unknown" if twice[0] in plan.unknown else "named twice"
            yield each.say(Code.DUPLICATE, f"`{twice[0]}` is {role}", "a label has one role")
    if len(plan.classes) == 1:
        yield plan.classes[0].say(Code.MISSING, "there is nothing to decide with one class", "name two or more")
    yield from scope.strangers(plan, "overlap", plan.overlap.only)


def check_data(plan: Plan) -> Iterator[Diagnostic]:
    names = {data.name for data in plan.data}
    form = "write `data train = ...` and `data test = ...`, or one `data` with no name"
    if "all" in names and len(names) > 1:
        yield plan.data[-1].say(Code.MISPLACED, "named data stands beside data with no name", form)
    elif isinstance(plan.study, Split) and plan.study.span() and "all" in names:
        yield plan.study.say(Code.MISSING, "`study split` needs named data", form)
    elif names - {"all"} and not isinstance(plan.study, Split):
        yield plan.study.say(Code.MISPLACED, "named data fixes the split", "write `study split`, or unname the data")


def check_baseline(plan: Plan) -> Iterator[Diagnostic]:
    named, oracle = plan.study.baseline, {policy.name: policy.oracle for policy in plan.policies}
    if named is not None and oracle and named not in oracle:
        yield plan.study.misspelt(Code.UNKNOWN_NAME, f"no policy is called `{named}`", named, oracle, at="baseline")
    elif named is not None and oracle.get(named):
        yield plan.study.say(Code.MISPLACED, "an oracle is never ranked", "name an honest policy", at="baseline")


def check_evidence(plan: Plan) -> Iterator[Diagnostic]:
    for evidence in plan.evidence:
        for place, step in enumerate(evidence.steps):
            if step.follows and not place:
                yield step.say(Code.MISPLACED, f"`{step.op}` needs evidence before it", f"`NAME then {step.op} ...`")
            elif place and not step.follows:
                yield step.say(Code.MISPLACED, f"`{step.op}` cannot follow other evidence", "fuse them with `combine`")


def check_expectations(plan: Plan, scope: Scope) -> Iterator[Diagnostic]:
    names = dict.fromkeys(name for policy in plan.policies for name in (policy.family, policy.name))
    for each in plan.expectations:
        if each.policy not in names:
            message = f"no policy is called `{each.policy}`"
            yield each.misspelt(Code.UNKNOWN_NAME, message, each.policy, names, at="policy")
        if abs((total := sum(mass for _, mass in each.masses)) - 1) > MASS_SLACK:
            hint = f"add `Θ: {1 - total:.6g}`" if total < 1 else "lower them"
            rest = f", Θ: {1 - total:.6g}}}"
            fix = span.text[:-1].rstrip(", ") + rest if 0 < total < 1 and (span := each.span("masses")) else None
            yield each.say(Code.OUT_OF_RANGE, f"the masses sum to {total:.6g}, not 1", hint, at="masses", fix=fix)
        yield from scope.strangers(each, "masses", *(element for element, _ in each.masses))
        outcomes = replace(scope, classes=(*scope.classes, "rejected", "deferred")) if scope.classes else scope
        yield from outcomes.strangers(each, "answer", each.answer)


def unused_names(plan: Plan) -> Iterator[Diagnostic]:
    readings = [step for policy in plan.policies for step in policy.readings]
    readings = list({(step.using, step.reads): step for step in readings}.values())
    evidence = {each.name for each in plan.lineage(*(step.using for step in readings))}
    views = {view for step in readings for view in plan.views_read(step)}
    views.update(view for each in plan.evidence for view in plan.views(each.name))
    unused: list[Evidence | Features] = [each for each in plan.evidence if each.name not in evidence]
    unused += (each for each in plan.features if each.name not in views)
    for each in unused:
        if each.span() and plan.policies:
            yield each.say(Code.UNUSED, f"`{each.name}` is never used", f"write `using {each.name}`, or remove it")
