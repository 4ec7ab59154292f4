"""`argmax`, and the ways in which one cannot do what it says."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from pydantic import Field

from demur_dsl.advice import as_name
from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.frame import Frame
from demur_dsl.operators.base import (
    Auto,
    Element,
    Flow,
    Positive,
    Reading,
    Shape,
    Share,
    Space,
    argument,
    operator,
    option,
    slot,
)
from demur_dsl.scope import Scope

Measure = Literal["bel", "pl", "betP", "dsmp"]
Bound = int | Element


@operator
class Argmax(Reading):
    """Answers with the best single class or, with `over`, the element of highest λ(X) · M(X) / cardinality(X)^r."""

    op: Literal["argmax"] = "argmax"
    answers = True
    tuned_by_default = True
    measure: Measure = argument("the measure M")
    over: Space | None = slot("over", "unions of classes (`2^Θ`), or intersections too (`D^Θ`)", None)
    r: Share | Auto | None = option("from 0, where the widest element wins, to 1, where the narrowest does")
    specificity: Annotated[tuple[Bound, Bound], Shape.RANGE] | None = option(
        "the cardinalities allowed: `4`, `2..6` or `A&B..A|B`"
    )
    weights: Annotated[tuple[tuple[Element, Annotated[float, Field(ge=0)]], ...], Shape.MAP] = option(
        "λ for some elements, as in `{A|B: 0.5}`; 1 for the others", ()
    )
    epsilon: Positive = option("the ε of `dsmp`", 0.001)

    def window(self, frame: Frame) -> tuple[int, int]:
        """The least and the greatest cardinality of a candidate."""
        bounds = self.specificity or (1, frame.size)
        low, high = (each if isinstance(each, int) else frame.element(each).bit_count() for each in bounds)
        return max(low, 1), min(high, frame.size)

    def passes(self, flow: Flow) -> Iterable[Flow]:
        return [flow._replace(answer="precise"), *([flow._replace(answer="imprecise")] if self.over else [])]

    def check(self, scope: Scope) -> Iterator[Diagnostic]:
        intersections = scope.traits(self.using).intersections
        if self.measure == "pl" and scope.free and (self.over == "D^Θ" or intersections):
            message = "every element has plausibility 1 when all classes can overlap"
            yield self.say(Code.ALL_PLAUSIBLE, message, "use `betP`, or limit `overlap`", at="measure", fix="betP")
        if self.measure == "bel" and self.over == "D^Θ" and intersections is False and scope.overlap.most != 1:
            message = "this evidence puts no belief in an intersection, so `argmax bel` never prefers one"
            yield self.say(Code.NEVER_INTERSECTS, message, "use `betP`, or fuse with `dsmc`", at="measure", fix="betP")
        bounds = [bound for bound in self.specificity or () if not isinstance(bound, int)]
        faults = [
            *scope.impossible(self, "specificity", self.over, *bounds),
            *scope.impossible(self, "weights", self.over, *(element for element, _ in self.weights)),
        ]
        yield from faults or (self._check_window(scope.frame(self.over)) if self.over else self._check_singles(scope))

    def _check_singles(self, scope: Scope) -> Iterator[Diagnostic]:
        hint = "add `over 2^Θ` or `over D^Θ` before `with`"
        for name in ("r", "specificity"):
            if getattr(self, name) is not None:
                yield self.say(Code.MISPLACED, f"`{name}` has no effect among single classes", hint, at=name)
        if any(len(terms) > 1 for terms, _ in self.weights):
            yield self.say(Code.MISPLACED, "a union is weighted, but only single classes compete", hint, at="weights")

    def _check_window(self, frame: Frame | None) -> Iterator[Diagnostic]:
        match self.specificity:
            case (int(low), int(high)) if low > high:
                message, hint = "the bounds are the wrong way round", f"write `{high}..{low}`"
                yield self.say(Code.NO_SUCH_SPECIFICITY, message, hint, at="specificity", fix=f"{high}..{low}")
                return
            case _ if frame:
                low, high = self.window(frame)
            case (int(low), int(high)):
                low = max(low, 1)
            case None:
                low, high = 1, 2
            case _:
                return
        if low > high:
            hint = f"cardinalities run from 1 to {frame.size} here" if frame else "cardinalities start at 1"
            yield self.say(Code.NO_SUCH_SPECIFICITY, "no element has this specificity", hint, at="specificity")
        elif low < high and self.r is None:
            hint = "add `r=0.5` to the options, or allow one cardinality, as in `specificity 2`"
            joint = "," if any(map(self.written, ("specificity", "weights", "epsilon"))) else " with"
            fix = f"{span.text}{joint} r=0.5" if (span := self.span()) else None
            yield self.say(Code.WIDEST_WINS, "without `r` the widest element always wins", hint, fix=fix)
        if frame and low < high and not any(low <= single.bit_count() <= high for single in frame.singles):
            pair = [as_name(name) for name in frame.classes[:2]]
            better = f"1..{high}" if frame.exclusive else f"{'&'.join(pair)}..{'|'.join(pair)}"
            message = f"a single class has cardinality {frame.singles[0].bit_count()}, so none can be the answer"
            yield self.say(Code.NO_SINGLE_CLASS, message, f"try `specificity {better}`", at="specificity", fix=better)
