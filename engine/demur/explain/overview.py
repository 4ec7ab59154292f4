"""A plan in plain words."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby

from demur.belief.search import Search
from demur.explain import algorithms, choices
from demur.explain.steps import CONDITIONS, meaning
from demur.explain.words import DEFINITIONS, counted, from_model, heading, indented, number, some, written
from demur.policy.flow import Procedure
from demur.policy.steps.choose import BestElement
from demur.setting import Setting
from demur_dsl.frame import write
from demur_dsl.operators.answers import Nearest
from demur_dsl.operators.argmax import Argmax
from demur_dsl.operators.base import Operator, Reading, Step, walk
from demur_dsl.operators.flow import When
from demur_dsl.plan import Plan, Policy

_MASSES = (
    "The evidence on a row is a mass function: one unit of support, shared among classes and sets of classes. "
    "Mass on Θ, the set of all the classes, is support that the evidence cannot place."
)
_FLOW = "A row takes a policy's steps in order until one settles it. An answer alone does not: a later step may refuse."


def overview(plan: Plan, policies: Sequence[Policy], setting: Setting | None) -> list[str]:
    """Without a `setting` the classes are not known, and so neither are the candidates."""
    readings = [step for policy in policies for step in policy.readings]
    measures = {getattr(step, field, None) for step in readings for field in ("measure", "by")}
    defined = indented(words for measure, words in DEFINITIONS.items() if measure in measures)
    lines = [*_frame(plan, policies, setting), "", _MASSES, *defined, _FLOW]
    views = {view for step in readings for view in plan.views_read(step)}
    used = {each.name for each in plan.lineage(*(step.using for step in readings))}
    for data in plan.data:
        lines += _declared("data", "" if data.name == "all" else data.name, [data.loader, *filter(None, [data.cut])])
    for features in (each for each in plan.features if each.name in views and each.span()):
        lines += _declared("features", features.name, [features.extractor, *features.then])
    for evidence in (each for each in plan.evidence if each.name in used and (each.span() or plan.data)):
        lines += _declared("evidence", evidence.name, evidence.steps)
        lines += indented(algorithms.planned_fusion(evidence.steps[0], setting) if setting else [])
    for _, members in groupby(policies, lambda policy: policy.family):
        lines += ["", *_policy(list(members), plan, setting)]
    lines += _declared("scan", "", plan.scan) if plan.scan else []
    return lines + (_declared("study", "", [plan.study]) if plan.data else [])


def _frame(plan: Plan, policies: Sequence[Policy], setting: Setting | None) -> Iterator[str]:
    if setting:
        yield f"Classes: {some(setting.classes, 30)}."
    if plan.unknown:
        yield f"Never trained on, and best rejected: {some(plan.unknown, 30)}."
    if any(getattr(step, "over", None) == "D^Θ" for policy in policies for step in walk(policy.steps)):
        only, most = plan.overlap.only, plan.overlap.most
        together = ", ".join(write([term]) for term in only) or {None: "any", 1: "none"}.get(most, f"at most {most}")
        yield f"Classes that can occur together in one row: {together}."


def _declared(keyword: str, name: str, steps: Sequence[Operator]) -> list[str]:
    text = " then ".join(map(written, steps))
    named = f"{name} = " if name and name != steps[0].op else ""
    lines = []
    for step in steps:
        summary, *values = from_model(step, arguments=False)
        lines += [f"{step.op}: {summary}" if len(steps) > 1 else summary, *indented(values)]
    return ["", f"{keyword} {named}{text}", *indented(lines)]


def _policy(members: Sequence[Policy], plan: Plan, setting: Setting | None) -> list[str]:
    policy, lines = members[0], []
    if len(members) > 1:
        lines.append(f"A sweep of {len(members):,}: {some([each.name for each in members], 6)}. This is the first.")
    lines += _steps(policy.steps, plan, setting, count(1))
    if any(step.automatic for step in walk(policy.steps)):
        lines.append(f"Its `auto` values are chosen on held-out training rows, to {policy.goal or 'maximise u65'}.")
    return [heading(policy.family if len(members) > 1 else policy.name), *indented(lines)]


def _steps(steps: Sequence[Step], plan: Plan, setting: Setting | None, numbers: Iterator[int]) -> Iterator[str]:
    for step in steps:
        if isinstance(step, When):
            for branch in step.branches:
                yield f"when {branch.condition}: only for {CONDITIONS[branch.condition]}"
                yield from indented(_steps(branch.steps, plan, setting, numbers))
            continue
        yield f"{next(numbers)}. {written(step)}"
        yield from indented([*meaning(step), *(_search(step, setting) if setting else ()), *_price(step, plan)], 3)


def _search(step: Step, setting: Setting) -> list[str]:
    if isinstance(step, Argmax):
        (judge,) = Procedure.of((step.replace(r=0.5) if step.r == "auto" else step,), setting).judges.values()
        assert isinstance(judge, BestElement)
        search = judge.search
    elif isinstance(step, Nearest):
        search = Search(frame := setting.frame(step.over), "jaccard", 1, frame.size)
    else:
        return []
    return [*choices.describe(search), algorithms.planned_search(search, setting, step.using)]


def _price(step: Step, plan: Plan) -> list[str]:
    views = plan.views_read(step) if isinstance(step, Reading) and step.reads != "nothing" else ()
    if not (
        costs := {
            each.name: each.extractor.cost for each in plan.features if each.name in views and each.extractor.cost
        }
    ):
        return []
    prices = ", ".join(f"{name} {number(cost)}" for name, cost in costs.items())
    return [f"Cost: a row that gets here needs {counted(len(costs), 'view')}, each paid for once: {prices}."]
