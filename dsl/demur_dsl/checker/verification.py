"""What goes with trials and with the Lausanne protocol, and what does not."""

from collections.abc import Iterator

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.base import walk
from demur_dsl.operators.evidence import Given, Learner
from demur_dsl.operators.verification import CLASSES, Lausanne, Matcher, Score, Trials
from demur_dsl.plan import Plan


def check_verification(plan: Plan) -> Iterator[Diagnostic]:
    trials, enrols = [each for each in plan.data if isinstance(each.loader, Trials)], isinstance(plan.study, Lausanne)
    for head in (evidence.steps[0] for evidence in plan.evidence):
        if isinstance(head, Matcher) and not enrols:
            yield head.say(Code.MISPLACED, f"`{head.op}` needs clients who have enrolled", "add `study lausanne`")
        elif isinstance(head, Score) and plan.data and not trials:
            yield head.say(Code.MISPLACED, "scores are read from trials", "read the rows with `data trials`")
        elif enrols and isinstance(head, Learner | Given) and not isinstance(head, Matcher):
            message = f"`study lausanne` scores a sample against a client, and `{head.op}` cannot"
            yield head.say(Code.MISPLACED, message, "use `cosine` or `euclidean`")
    if trials and enrols:
        message = "`study lausanne` makes trials from samples, and these are trials already"
        yield plan.study.say(Code.MISPLACED, message, "leave it out, or write `study folds 5` to split the people")
    elif trials and len(trials) < len(plan.data):
        yield trials[0].say(Code.MISPLACED, "trials stand beside other data", "read every part with `trials`")
    if trials or enrols:
        yield from _check_idle(plan, enrols)


def _check_idle(plan: Plan, enrols: bool) -> Iterator[Diagnostic]:
    for word, is_idle in (("classes", plan.class_names not in {(), CLASSES}), ("unknown", bool(plan.unknown))):
        if is_idle:
            yield plan.say(Code.MISPLACED, "a trial is `genuine` or `impostor`", f"leave out `{word}`", at=word)
    for name, why in (("group", "trials are grouped by their people"), ("metric", "HTER, FAR and FRR are compared")):
        if plan.study.written(name):
            yield plan.study.say(Code.MISPLACED, f"in verification, {why}", "leave it out", at=name)
    for policy in plan.policies:
        for step in (step for step in walk(policy.steps) if step.guarantees):
            message = "this guarantee needs independent rows, and trials share their people"
            yield step.say(Code.BROKEN_GUARANTEE, message, "write `trisect by score with far=1%, frr=1%`")
        for step in (step for step in policy.readings if enrols and step.reads == "features"):
            yield step.say(Code.MISPLACED, "`study lausanne` has no novelty", "impostors are refused by `threshold`")
