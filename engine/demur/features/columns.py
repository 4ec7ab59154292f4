"""`features columns`: numeric columns of a table, bound by name."""

from demur.data.dataset import Dataset, Sample
from demur.features.base import View, Viewer, read_columns
from demur.notes import tell
from demur.registry import implements
from demur.setting import State
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError
from demur_dsl.errors import InputError, listing, suggest
from demur_dsl.operators.data import Columns
from demur_dsl.operators.evidence import Given


@implements(Columns)
class ColumnViewer(Viewer[Columns]):
    def fit(self, training: Sample) -> State:
        dataset = training.dataset
        choose = self._matching if self.spec.patterns else self._remaining
        return {"columns": dataset.remember(self.spec, lambda: choose(dataset))}

    def extract(self, state: State, sample: Sample) -> View:
        return read_columns(sample, state["columns"])

    def _matching(self, dataset: Dataset) -> list[str]:
        table, columns = dataset.table, []
        for pattern in self.spec.patterns:
            barred = {*dataset.roles, *(table.index_columns() if "*" in pattern else ())}
            if not (found := [column for column in table.match(pattern) if column not in barred]):
                taken = table.match(pattern)
                hint = "labels, groups and ids are never features" if taken else suggest(pattern, table.columns)
                message = f"no feature column of {table.name} matches `{pattern}`"
                raise PolicyError(self.spec.say(Code.DATA, message, hint, at="patterns"))
            columns += found
        return list(dict.fromkeys(columns))

    def _remaining(self, dataset: Dataset) -> list[str]:
        table = dataset.table
        if dataset.images is not None and not any(each.span() for each in self.setting.plan.features):
            hint = "add a line such as `features hog`, `features lbp` or `features pixels with size=16`"
            raise PolicyError(Diagnostic(Code.MISSING, "images need a `features` statement", None, hint))
        heads = (evidence.steps[0] for evidence in self.setting.plan.evidence)
        given = {column for head in heads if isinstance(head, Given) for column in table.match(head.pattern)}
        if ids := [column for column in table.index_columns() if column not in dataset.roles]:
            message = f"{table.name}: {listing(ids, 'and')} left out of the features, as an id or index"
            tell(message)
        if columns := [column for column in table.columns if column not in {*dataset.roles, *given, *ids}]:
            return columns
        raise InputError(f"{table.name}: no column is left to serve as a feature")
