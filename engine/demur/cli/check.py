"""`demur check`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from demur.cli.common import Settings, params


def check(
    policy: Annotated[str, typer.Argument(metavar="FILE_OR_SENTENCE", show_default=False)],
    classes: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="Also make the checks that need the classes.")
    ] = None,
    settings: Settings = None,
    data_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also read the data, from here, and check against it.")
    ] = None,
) -> None:
    """Find the faults in a policy file or a sentence, without running it."""
    from demur.api.programs import open_program
    from demur_dsl.checker import check as check_plan
    from demur_dsl.compiler import settle

    program, folder = open_program(policy, data_dir, params(settings))
    plan, found = program.plan, list(program.warnings)
    if classes:
        found += check_plan(plan, tuple(name.strip() for name in classes.split(",")))
    if data_dir and plan.data:
        from demur.data.loading import load
        from demur.training.setup import settle_on

        loaded = load(plan, folder)
        found += settle_on(plan, loaded.classes, next(iter(loaded.datasets.values())), folder)[1]
    elif any(evidence.steps[0].op == "classifier" for evidence in plan.evidence):
        from demur.training.setup import check_classifiers

        found += check_classifiers(plan)
    for warning in (warnings := settle(found)):
        print(f"{warning}\n", file=sys.stderr)
    policies = f"{len(plan.policies)} polic{'y' if len(plan.policies) == 1 else 'ies'}"
    print(f"ok: {policies}" + (f", {len(warnings)} warning{'s' * (len(warnings) > 1)}" if warnings else ""))
