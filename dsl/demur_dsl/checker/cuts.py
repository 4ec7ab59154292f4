"""Checks of how images are cut into rows."""

from collections.abc import Iterator

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.data import Images
from demur_dsl.plan import Plan


def check_cuts(plan: Plan) -> Iterator[Diagnostic]:
    for data in plan.data:
        if data.cut:
            yield from data.cut.check_after(data.loader)
        elif isinstance(data.loader, Images) and (data.loader.masks or data.loader.boxes):
            field, hint = ("masks", "`then tiles 32`") if data.loader.masks else ("boxes", "`then windows 16`")
            yield data.loader.say(Code.MISSING, f"`{field}` label parts of an image", f"add {hint}", at=field)
        if data.cut and plan.cut and data.cut.size != plan.cut.size:
            message = f"these squares have a side of {data.cut.size}, and the others of {plan.cut.size}"
            yield data.cut.say(Code.OUT_OF_RANGE, message, "cut all the data to one size", at="size")
