"""Evidence that another system wrote: probabilities, logits or masses, in columns that are bound by name."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np

from demur.arrays import Floats
from demur.belief.given import read_focal
from demur.belief.masses import Masses
from demur.data.dataset import Dataset, Sample
from demur.evidence.base import Weigher, softmax
from demur.registry import implements
from demur.setting import State
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import InputError, listing, suggest
from demur_dsl.operators.evidence import Given, GivenMasses, Logits, Probabilities

if TYPE_CHECKING:
    from demur.data.tables import Table


def matching_columns(
    table: "Table", pattern: str, roles: Collection[str] = (), classes: Collection[str] = ()
) -> dict[str, str]:
    """The columns that a pattern matches, each with the name that its `*` stands for."""
    ids = table.index_columns()
    found = table.match(pattern).items()
    return {column: name for column, name in found if column not in roles and (column not in ids or name in classes)}


@implements(Probabilities)
@implements(Logits)
@implements(GivenMasses)
class ColumnReader(Weigher[Given]):
    def bind(self, dataset: Dataset) -> State:
        """The columns, and the class or element that each stands for."""
        if isinstance(dataset.source, Masses):
            return {}
        table = dataset.table
        found = matching_columns(table, self.spec.pattern, dataset.roles, self.setting.classes)
        if not found:
            raise self._fault(f"no column of {table.name} matches", f"its columns are {listing(table.columns, 'and')}")
        names = [self._class_for(name) for name in found.values()]
        if isinstance(self.spec, GivenMasses):
            try:
                read_focal(tuple(names), self.setting.classes, self.setting.plan.overlap)
            except InputError as error:
                raise self._fault(f"{table.name}: {error}", "every column that matches must name an element") from None
        elif strangers := [
            (column, name) for column, name in zip(found, names, strict=True) if name not in self.setting.classes
        ]:
            column, name = strangers[0]
            raise self._fault(f"column `{column}` of {table.name} names no class", suggest(name, self.setting.classes))
        elif missing := [name for name in self.setting.classes if name not in names]:
            wanted = self.spec.pattern.replace("*", missing[0])
            raise self._fault(f"{table.name} has no column `{wanted}`", "every class needs one")
        return {"columns": list(found), "names": names}

    def read(self, state: State, sample: Sample) -> Masses:
        dataset = sample.dataset
        if isinstance(dataset.source, Masses):
            return dataset.source.take(sample.rows)
        return dataset.remember(self.spec, lambda: self.from_table(state, dataset.table)).take(sample.rows)

    def from_table(self, state: State, table: "Table") -> Masses:
        values, faults = table.numbers(state["columns"])
        names, classes = state["names"], self.setting.classes
        if isinstance(self.spec, Logits):
            values = softmax(values.T / self.spec.temperature).T
        if not isinstance(self.spec, GivenMasses) and names != list(classes):
            values, names = _merged(values, names, classes), classes
        return Masses(values, names, classes, self.setting.plan.overlap).with_faults(faults)

    def _class_for(self, name: str) -> str:
        """A header may give a merged label, or a class in another letter case."""
        labels = {label: each.name for each in self.setting.plan.classes for label in each.labels}
        labels.update({each: each for each in self.setting.classes})
        alike = {labels[label] for label in labels if label.casefold() == name.casefold()}
        return labels.get(name) or (alike.pop() if len(alike) == 1 else name)

    def _fault(self, message: str, hint: str) -> PolicyError:
        return PolicyError(self.spec.say(Code.DATA, message, hint, at="pattern"))


def _merged(values: Floats, names: list[str], classes: tuple[str, ...]) -> Floats:
    """One column for each class, in order."""
    return np.array([values[:, [each == name for each in names]].sum(axis=1) for name in classes]).T
