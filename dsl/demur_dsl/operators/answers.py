"""Steps that answer with a set, an act or the nearest element."""

from collections.abc import Iterable
from typing import Literal

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.base import (
    REQUIRED,
    Auto,
    Flow,
    OpenShare,
    Reading,
    Share,
    Space,
    argument,
    operator,
    option,
    slot,
)
from demur_dsl.scope import Scope


class SetValued(Reading):
    answers = True

    def passes(self, flow: Flow) -> Iterable[Flow]:
        return flow._replace(answer="precise"), flow._replace(answer="imprecise")


@operator
class Conformal(SetValued):
    """Answers with a set of classes that holds the truth at a stated rate. An empty set is a rejection."""

    op: Literal["conformal"] = "conformal"
    coverage: OpenShare = option("the share of new rows whose set holds the truth", 0.9)
    score: Literal["lac", "aps"] = option("`lac` gives the smallest sets; `aps` adapts them to the row", "lac")
    per: Literal["class"] | None = option("`class` holds the coverage for each class")
    calibration: OpenShare | None = option("the share of training rows set aside for the guarantee; 25% by default")

    @property
    def guarantees(self) -> bool:
        return True


@operator
class Minimise(SetValued):
    """Takes the act of least expected loss."""

    op: Literal["minimise"] = "minimise"
    tuned_by_default = True
    what: Literal["cost"] = argument("always `cost`")
    costs: str = option("a table with a row for each act and a column for each true class", REQUIRED)
    attitude: Literal["pignistic", "pessimistic", "optimistic", "hurwicz", "owa"] = option(
        "how mass on several classes is weighed", "pignistic"
    )
    optimism: Share | Auto = option("for `hurwicz` and `owa`, the weight of the best case", 0.5)

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        if self.written("optimism") and self.attitude not in {"hurwicz", "owa"}:
            message = f"`optimism` has no effect on the {self.attitude} attitude"
            yield self.say(Code.MISPLACED, message, "add `attitude=hurwicz` or `attitude=owa`", at="optimism")


@operator
class Undominated(SetValued):
    """Answers with the classes that nothing dominates."""

    op: Literal["undominated"] = "undominated"
    by: Literal["interval", "maximality", "e_admissibility"] = slot("by", "the criterion", "interval")
    costs: str | None = option("a table of losses whose acts are the classes; by default every error costs 1")


@operator
class Nearest(SetValued):
    """Answers with the element at least Jousselme distance from the masses."""

    op: Literal["nearest"] = "nearest"
    over: Space = slot("over", "the candidates", "2^Θ")
