"""`reject`: outright, by the belief rule, or by a threshold that is given, set to a rate or certified."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.errors import listing
from demur_dsl.operators.base import Auto, Count, Flow, OpenShare, Positive, Reading, operator, option, slot
from demur_dsl.scope import Scope

Gauge = Literal["bel", "pl", "betP", "dsmp", "margin", "conflict", "ignorance", "entropy", "novelty"]
DOUBTS = ("conflict", "ignorance", "entropy", "novelty")
"""The gauges that are high on a doubtful row."""
UNBOUNDED = ("entropy", "novelty")


@operator
class Reject(Reading):
    """Refuses to answer: every row that reaches it, or with `by` the doubtful ones."""

    op: Literal["reject"] = "reject"
    by: Gauge | None = slot("by", "what is looked at; `bel` alone is the belief rule", None)
    below: float | Auto | None = slot("below", "rejects rows under this value", None)
    above: float | Auto | None = slot("above", "rejects rows over this value", None)
    rate: OpenShare | Auto | None = option("the share of unseen rows of known classes to reject")
    risk: OpenShare | None = option("the error among answers to certify")
    confidence: OpenShare = option("how sure the certificate of `risk` is", 0.95)
    calibration: OpenShare | None = option("the share of training rows set aside for the guarantee; 25% by default")
    method: Literal["knn", "mahalanobis"] = option("the distance behind `novelty`", "knn")
    k: Count = option("the neighbours that `method=knn` averages over", 1)
    epsilon: Positive = option("the ε of `dsmp`", 0.001)

    @property
    def criteria(self) -> list[str]:
        return [name for name in ("below", "above", "rate", "risk") if getattr(self, name) is not None]

    @property
    def rejects_high(self) -> bool:
        return self.above is not None or (self.below is None and self.by in DOUBTS)

    @property
    def reads(self) -> Literal["evidence", "features", "nothing"]:
        return "nothing" if self.by is None else "features" if self.by == "novelty" else "evidence"

    @property
    def guarantees(self) -> bool:
        return self.risk is not None

    @property
    def learns(self) -> bool:
        return self.rate is not None or self.risk is not None or super().learns

    def passes(self, flow: Flow) -> Iterable[Flow]:
        return (flow,) if self.by else ()

    def check(self, scope: Scope) -> Iterator[Diagnostic]:
        criteria = self.criteria
        if self.by is None and criteria:
            yield self.say(Code.MISSING, f"`{criteria[0]}` needs something to look at", "as in `reject by betP ...`")
        elif len(criteria) > 1:
            message = f"{listing(criteria, 'and')} each set the threshold"
            yield self.say(Code.MISPLACED, message, "keep one of them", at=criteria[1])
        elif self.by not in {None, "bel"} and not criteria:
            side = "above" if self.by in DOUBTS else "below"
            hint = f"add `{side} 0.5`, `with rate=5%` or `with risk=2%`"
            yield self.say(Code.MISSING, f"`reject by {self.by}` needs a threshold", hint, at="by")
        elif (
            criteria
            and isinstance(threshold := getattr(self, criteria[0]), float)
            and criteria[0] in {"below", "above"}
        ):
            yield from self._check_threshold(criteria[0], threshold, scope)
        idle = {} if self.risk else dict.fromkeys(("confidence", "calibration"), "risk=")
        idle |= {} if self.by == "novelty" else dict.fromkeys(("method", "k"), "by novelty")
        for name, partner in (item for item in idle.items() if self.written(item[0])):
            yield self.say(Code.MISPLACED, f"`{name}` has no effect without `{partner}`", "leave it out", at=name)

    def _check_threshold(self, side: str, threshold: float, scope: Scope) -> Iterator[Diagnostic]:
        traits = scope.traits(self.using)
        if threshold < 0 or (threshold > 1 and self.by not in UNBOUNDED):
            fix = f"{threshold:g}%" if 1 < threshold <= 100 else None
            hint = f"did you mean `{fix}`?" if fix else ""
            bounds = "is never negative" if self.by in UNBOUNDED else "lies between 0 and 1"
            yield self.say(Code.OUT_OF_RANGE, f"`{self.by}` {bounds}", hint, at=side, fix=fix)
        elif self.by == "conflict" and traits.pairwise:
            message = "pairwise evidence has conflict near 1 on every row, so a fixed threshold tells nothing apart"
            said = self.say(Code.PAIRWISE_CONFLICT, message, "write `reject by conflict with rate=5%`", at=side)
            using = f" using {name.text}" if self.written("using") and (name := self.span("using")) else ""
            step = self.span()
            yield replace(said, fix=(step.becomes(f"reject by conflict{using} with rate=5%"),)) if step else said
        elif self.by == "pl" and traits.intersections and scope.free:
            message = "every class has plausibility 1 when all classes can overlap"
            yield self.say(Code.ALL_PLAUSIBLE, message, "use `betP`, or limit `overlap`", at="by", fix="betP")
