"""Checks of the `scan` statement as a whole."""

from collections.abc import Iterator

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.data import Columns
from demur_dsl.operators.scan import Mine, Pyramid
from demur_dsl.plan import Plan


def check_scan(plan: Plan) -> Iterator[Diagnostic]:
    if not plan.scan:
        return
    if not isinstance(head := plan.scan[0], Pyramid):
        hint = f"write `scan pyramid for CLASS with window=19 then {head.op} ...`"
        yield head.say(Code.MISPLACED, "a scan starts with `pyramid`", hint)
        return
    for place, step in enumerate(plan.scan):
        if any(each.op == step.op for each in plan.scan[:place]):
            yield step.say(Code.DUPLICATE, f"a scan has one `{step.op}`", "keep one")
    views = {view for policy in plan.policies for step in policy.readings for view in plan.views_read(step)}
    if plan.policies and (not views or any(isinstance(f.extractor, Columns) for f in plan.features if f.name in views)):
        hint = "train on `data images`, with features such as `gradients` or `pixels`"
        yield head.say(Code.MISPLACED, "the windows of a scan are images, and have no columns", hint)
    if mine := plan.scan_step(Mine):
        names = [policy.name for policy in plan.policies if not policy.oracle]
        if mine.by is not None and mine.by not in names:
            yield mine.misspelt(Code.UNKNOWN_NAME, f"no policy is called `{mine.by}`", mine.by, names, at="by")
        if mine.label == head.target:
            yield mine.say(Code.MISPLACED, "this is the class to find", "name the background's class", at="label")
