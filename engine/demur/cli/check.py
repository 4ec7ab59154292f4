"""`demur check`."""

from __future__ import annotations

import atexit
import gc
import json
import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from demur.cli.common import Settings, params
from demur_dsl.errors import DemurError, InputError

if TYPE_CHECKING:
    from demur_dsl.diagnostics import Diagnostic
    from demur_dsl.plan import Plan


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def check(
    policy: Annotated[str, typer.Argument(metavar="FILE_OR_SENTENCE", show_default=False)],
    classes: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="Also make the checks that need the classes.")
    ] = None,
    settings: Settings = None,
    data_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also read the data, from here, and check against it.")
    ] = None,
    form: Annotated[Format, typer.Option("--format", help="json prints the faults and their fixes.")] = Format.TEXT,
    show_plan: Annotated[bool, typer.Option("--plan", help="Print the checked plan, as JSON.")] = False,
) -> None:
    """Find the faults in a policy file or a sentence, without running it."""
    # A check is brief, and all that it makes lives to its end: collecting would be a fifth of its time.
    gc.disable()
    atexit.register(gc.freeze)
    from demur_dsl.diagnostics import Code, Diagnostic, PolicyError

    if form is Format.JSON and show_plan:
        raise InputError("`--plan` and `--format json` both write to standard output; keep one")
    try:
        plan, warnings = _checked(policy, classes, data_dir, params(settings))
    except DemurError as error:
        if form is Format.TEXT:
            raise
        _print_json(error.diagnostics if isinstance(error, PolicyError) else [Diagnostic(Code.INPUT, str(error), None)])
        raise typer.Exit(2) from None
    if form is Format.JSON:
        _print_json(warnings)
        return
    for warning in warnings:
        print(f"{warning}\n", file=sys.stderr)
    policies = f"{len(plan.policies):,} polic{'y' if len(plan.policies) == 1 else 'ies'}"
    summary = f"ok: {policies}" + (f", {len(warnings)} warning{'s' * (len(warnings) > 1)}" if warnings else "")
    print(plan.model_dump_json(indent=2) if show_plan else summary)


def _checked(
    policy: str, classes: str | None, data_dir: Path | None, settings: dict[str, str]
) -> tuple[Plan, tuple[Diagnostic, ...]]:
    from demur.api.programs import open_program
    from demur_dsl.checker import check as check_plan
    from demur_dsl.compiler import settle

    program, folder = open_program(policy, data_dir, settings)
    plan, found = program.plan, list(program.warnings)
    if classes:
        names = tuple(name.strip() for name in classes.split(","))
        if len(names) < 2 or len({*names} - {""}) < len(names):
            raise InputError(f"`--classes {classes}` must name two classes or more, each once, as in `A,B,C`")
        found += check_plan(plan, names)
    if data_dir and plan.data:
        from demur.data.loading import load
        from demur.training.setup import settle_on

        loaded = load(plan, folder)
        found += settle_on(plan, loaded.classes, next(iter(loaded.datasets.values())), folder)[1]
    elif any(evidence.steps[0].op == "classifier" for evidence in plan.evidence):
        from demur.training.setup import check_classifiers

        found += check_classifiers(plan)
    return plan, settle(found)


def _print_json(diagnostics: Sequence[Diagnostic]) -> None:
    ok = not any(each.is_error for each in diagnostics)
    print(json.dumps({"ok": ok, "diagnostics": [each.to_json() for each in diagnostics]}, indent=2, ensure_ascii=False))
