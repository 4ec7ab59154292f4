"""How rows are split into training and test rows."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.base import ARGUMENT, Count, OpenShare, Operator, argument, operator, option
from demur_dsl.scope import Scope

Repeats = Annotated[int, Field(ge=1, le=1000)]


class Protocol(Operator):
    kind = "study"
    seed: Annotated[int, Field(ge=0, lt=2**32)] = option("fixes every random choice", 0)
    group: str | None = option("a column whose equal values never straddle a split")
    baseline: str | None = option("the policy that the others are tested against; by default the first")
    metric: Literal["u65", "u80", "accuracy", "coverage"] = option("what is compared, beside `error`", "u65")

    def describe(self) -> str:
        """As it could be written, without the options that have their defaults."""
        values = self.model_dump(exclude_defaults=True, exclude={"baseline", "metric"})
        places = self.places()
        arguments = [
            str(getattr(self, name)) for name, place in places.items() if place == ARGUMENT and getattr(self, name)
        ]
        options = {**{name: value for name, value in values.items() if places[name] != ARGUMENT}, "seed": self.seed}
        return " ".join([self.op, *arguments, "with", ", ".join(f"{name}={value}" for name, value in options.items())])


@operator
class Folds(Protocol):
    """Stratified cross-validation."""

    op: Literal["folds"] = "folds"
    count: Annotated[int, Field(ge=2, le=1000)] = argument("the number of folds", 5)
    repeats: Repeats = option("how many times the folds are drawn", 1)


@operator
class Holdout(Protocol):
    """A stratified draw of test rows."""

    op: Literal["holdout"] = "holdout"
    size: Count | OpenShare | None = argument(
        "the share of rows to test on (25% by default), or the rows a class", None
    )
    train: Count | None = option("training rows a class; by default all that are not tested on")
    test: Count | None = option("test rows a class; by default, with `train`, all the others")
    repeats: Repeats = option("the number of draws", 1)

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        if self.size is not None and self.test is not None:
            yield self.say(Code.DUPLICATE, "the number of test rows is given twice", "keep one", at="test")


@operator
class Split(Protocol):
    """Trains on `data train` and tests on `data test`."""

    op: Literal["split"] = "split"
