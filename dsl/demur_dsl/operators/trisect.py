"""`trisect`: a three-way decision into a positive, a boundary and a negative region."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.base import Auto, Flow, Positive, Reading, Share, argument, operator, option, slot
from demur_dsl.operators.verification import needs_trials
from demur_dsl.scope import Scope


@operator
class Trisect(Reading):
    """Settles the rows whose value is at least α, marks those at most β `negative`, and the others `boundary`."""

    op: Literal["trisect"] = "trisect"
    answers = True
    routes = True
    what: Literal["classes"] | None = argument("`classes` goes by the recall of the row's predicted class", None)
    by: Literal["bel", "pl", "betP", "dsmp", "recall", "score"] = slot("by", "the measure whose top value is looked at")
    target: str | None = slot("for", "one class to look at; a row left negative is decided as not that class", None)
    alpha: Share | Auto | None = option("α, from which a row is positive")
    beta: Share | Auto | None = option("β, up to which a row is negative; without it none is")
    losses: tuple[float, ...] = option("`[PP, BP, NP, PN, BN, NN]`, from which α and β follow (Yao)", ())
    route: Literal["predicted", "truth"] = option("`truth` is an oracle, which looks at the true class", "predicted")
    epsilon: Positive = option("the ε of `dsmp`", 0.001)
    far: Share | None = option("with `by score`: a trial is positive from the threshold that keeps to this FAR on dev")
    frr: Share | None = option("with `by score`: a trial is negative below the threshold that keeps to this FRR on dev")

    @property
    def thresholds(self) -> tuple[float | Auto | None, float | Auto | None]:
        if len(self.losses) != 6 or not self._losses_in_order:
            return self.alpha, self.beta
        pp, bp, np, pn, bn, nn = self.losses
        return (pn - bn) / ((pn - bn) + (bp - pp)), (bn - nn) / ((bn - nn) + (np - bp))

    @property
    def _losses_in_order(self) -> bool:
        pp, bp, np, pn, bn, nn = self.losses
        return pp <= bp < np and nn <= bn < pn

    @property
    def contradictory(self) -> bool:
        alpha, beta = self.thresholds
        return isinstance(alpha, float) and isinstance(beta, float) and beta > alpha + 1e-12

    @property
    def oracle(self) -> bool:
        return self.route == "truth"

    @property
    def learns(self) -> bool:
        return self.by in {"recall", "score"} or super().learns

    def passes(self, flow: Flow) -> Iterable[Flow]:
        negative = [] if self.thresholds[1] is None and self.frr is None else [flow._replace(region="negative")]
        return [flow._replace(region="boundary"), *negative]

    def check(self, scope: Scope) -> Iterator[Diagnostic]:
        if self.by == "score" or self.far is not None or self.frr is not None:
            yield from self._check_band(scope)
            return
        form = "write `trisect classes by recall`, or `trisect by betP`"
        if (self.what == "classes") != (self.by == "recall"):
            yield self.say(Code.MISPLACED, "`classes` and `by recall` go together", form, at="by")
        elif self.what and self.target:
            yield self.say(Code.MISPLACED, "`for` looks at one class of a row, not at recalls", form, at="target")
        elif self.oracle and not self.what:
            yield self.say(Code.MISPLACED, "only classes can be routed by the truth", form, at="route")
        if self.target and scope.classes and self.target not in scope.classes:
            yield scope.stranger(self, "target", self.target)
        if self.by == "pl" and scope.free and scope.traits(self.using).intersections:
            message = "every class has plausibility 1 when all classes can overlap"
            yield self.say(Code.ALL_PLAUSIBLE, message, "use `betP`, or limit `overlap`", at="by")
        yield from self._check_thresholds()

    def _check_band(self, scope: Scope) -> Iterator[Diagnostic]:
        form = "write `trisect by score with far=0.1%, frr=1%`"
        if self.by != "score":
            yield self.say(Code.MISPLACED, "`far` and `frr` go with `by score`", form, at="by")
        elif idle := next(filter(self.written, ("what", "target", "alpha", "beta", "losses", "route", "epsilon")), ""):
            yield self.say(Code.MISPLACED, "scores are trisected by `far` and `frr` alone", form, at=idle)
        elif self.far is None:
            yield self.say(Code.MISSING, "`trisect by score` needs `far`", form)
        yield from needs_trials(self, scope)

    def _check_thresholds(self) -> Iterator[Diagnostic]:
        order = "accept, defer and reject when the class is true, then when it is false: `[0, 1, 4, 6, 1, 0]`"
        if self.losses and (self.alpha is not None or self.beta is not None):
            yield self.say(Code.DUPLICATE, "the losses already give α and β", "keep one or the other", at="losses")
        elif self.losses and len(self.losses) != 6:
            yield self.say(Code.WRONG_TYPE, f"there are {len(self.losses)} losses, not six", order, at="losses")
        elif self.losses and not self._losses_in_order:
            message = "a wrong act must cost more than deferring, and deferring no less than a right act"
            yield self.say(Code.OUT_OF_RANGE, message, order, at="losses")
        elif self.thresholds[0] is None:
            yield self.say(Code.MISSING, "`trisect` needs α", "add `with α=0.9`, `α=auto` or `losses=[...]`")
        elif self.contradictory:
            alpha, beta = (f"{each:.4g}" for each in self.thresholds)
            hint = "deferring never pays at these losses" if self.losses else f"write `α={beta}, β={alpha}`"
            message = f"β ({beta}) is above α ({alpha})"
            said = self.say(Code.CROSSED_THRESHOLDS, message, hint, at="losses" if self.losses else "beta")
            high, low = self.span("alpha"), self.span("beta")
            yield (
                replace(said, fix=(high.becomes(low.text), low.becomes(high.text)))
                if high and low and not self.losses
                else said
            )
