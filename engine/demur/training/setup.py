"""From a checked plan and its data to a setting in which it can be trained."""

from collections.abc import Iterable
from pathlib import Path

from demur.belief.masses import Masses
from demur.data.dataset import Dataset
from demur.evidence.classifier import build
from demur.evidence.given import ColumnReader
from demur.setting import Setting
from demur_dsl.checker import check
from demur_dsl.compiler import settle
from demur_dsl.diagnostics import Diagnostic, PolicyError
from demur_dsl.elements import parse_element
from demur_dsl.operators.evidence import Classifier, GivenMasses
from demur_dsl.plan import Plan
from demur_dsl.scope import Traits


def settle_on(
    plan: Plan, classes: tuple[str, ...], dataset: Dataset, folder: Path
) -> tuple[Setting, tuple[Diagnostic, ...]]:
    """Checks the plan again, now that the classes and the columns are known. Gives the warnings."""
    setting, traits = Setting(plan, classes, folder), {}
    for evidence in plan.evidence:
        if isinstance(head := evidence.steps[0], GivenMasses) and not isinstance(dataset.source, Masses):
            names = ColumnReader(head, setting).bind(dataset)["names"]
            traits[evidence.name] = Traits(
                intersections=any(len(term) > 1 for name in names for term in parse_element(name, classes))
            )
    return setting, settle([*check(plan, classes, traits), *check_classifiers(plan)])


def check_classifiers(plan: Plan) -> Iterable[Diagnostic]:
    """What only scikit-learn knows: the names of its classifiers, and of their options."""
    for evidence in plan.evidence:
        if isinstance(head := evidence.steps[0], Classifier):
            try:
                build(head, plan.study.seed)
            except PolicyError as error:
                yield from error.diagnostics
