"""The datasets of a plan that verifies."""

from pathlib import Path
from typing import Any

from demur.data.assembly import Loaded
from demur.data.dataset import Dataset
from demur.data.labelled import labelled
from demur.data.loading import named_tables
from demur.data.tables import as_table
from demur.data.trials.population import as_population
from demur.data.trials.reading import as_trials, open_trials
from demur.registry import implementation
from demur_dsl.errors import InputError
from demur_dsl.operators.data import Images, Table
from demur_dsl.operators.verification import CLASSES, Lausanne, Trials
from demur_dsl.plan import Plan


def load_verification(plan: Plan, folder: Path, given: Any) -> Loaded:
    if isinstance(plan.study, Lausanne):
        return Loaded(CLASSES, {"all": _samples(plan, plan.study, folder, given)}, ())
    specs = {str(each.name): each.loader for each in plan.data if isinstance(each.loader, Trials)}
    if given is None:
        return Loaded(CLASSES, {name: open_trials(spec, folder) for name, spec in specs.items()}, ())
    usual = next(iter(specs.values()), Trials(path=""))
    tables = named_tables(given).items()
    return Loaded(CLASSES, {name: as_trials(specs.get(name, usual), as_table(each, name)) for name, each in tables}, ())


def _samples(plan: Plan, study: Lausanne, folder: Path, given: Any) -> Dataset:
    spec = plan.data[0].loader if plan.data else Table(path="")
    if (isinstance(spec, Table) or (isinstance(spec, Images) and spec.labels)) and spec.label is None:
        spec = spec.replace(label="subject")
    if given is None:
        return as_population(study, implementation(spec)(spec, folder), folder)
    if not isinstance(spec, Table):
        raise InputError(f"a table in memory cannot stand in for `data {spec.op}`")
    return as_population(study, labelled(as_table(given), spec), folder)
