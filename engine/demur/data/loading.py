"""From a plan's `data` statements to datasets with a frame."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from demur.data import loaders as _built_in_loaders  # noqa: F401
from demur.data.assembly import Loaded, assemble
from demur.data.labelled import Labelled, labelled
from demur.data.tables import as_table
from demur.registry import implementation
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError
from demur_dsl.operators import data as specs
from demur_dsl.plan import Data, Plan


def load(plan: Plan, folder: Path, given: Any = None) -> Loaded:
    """`given` is a table in memory that stands in for the plan's file."""
    if plan.verifies and (plan.data or given is not None):
        from demur.data.trials.loading import load_verification

        return load_verification(plan, folder, given)
    if given is not None:
        spec = next((each.loader for each in plan.data if isinstance(each.loader, specs.Table)), specs.Table(path=""))
        sources = {name: labelled(as_table(table), spec) for name, table in named_tables(given).items()}
    elif plan.data:
        return assemble(plan, {each.name: _opened(each, plan, folder) for each in plan.data})
    else:
        hint = 'add a line such as `data table "rows.csv" with label=class`, or `data builtin wine`'
        raise PolicyError(Diagnostic(Code.MISSING, "the file has no `data` statement", None, hint))
    return assemble(plan, {name: replace(each, group=plan.study.group or each.group) for name, each in sources.items()})


def _opened(data: Data, plan: Plan, folder: Path) -> Labelled:
    source: Labelled = implementation(data.loader)(data.loader, folder)
    source = replace(source, group=plan.study.group or source.group)
    if data.cut:
        from demur.data import cutting as _built_in_cuts  # noqa: F401

        source = implementation(data.cut)(data.cut, source, data.loader, plan, folder)
    return source


def named_tables(given: Any) -> dict[str, Any]:
    return given if isinstance(given, dict) and given.keys() <= {"train", "dev", "test"} else {"all": given}
