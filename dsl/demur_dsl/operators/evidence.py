"""What turns features into a mass function."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, model_validator

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.frame import HYPER_RULES
from demur_dsl.operators.base import (
    OTHER_OPTIONS,
    REQUIRED,
    Names,
    Operator,
    Positive,
    Shape,
    Share,
    Space,
    argument,
    operator,
    option,
    slot,
)
from demur_dsl.operators.data import Extractor
from demur_dsl.scope import Scope, Traits

Rule = Literal[
    "dempster",
    "conjunctive",
    "disjunctive",
    "yager",
    "dubois_prade",
    "pcr5",
    "pcr6",
    "dsmc",
    "dsmh",
    "cautious",
    "murphy",
    "mean",
]

Setting = bool | int | float | str | None


class Source(Operator):
    kind = "evidence"
    follows: ClassVar[bool] = False
    """It stands after `then`, and changes the masses that come before it."""

    @property
    def inputs(self) -> tuple[str, ...]:
        """The other evidence that it is made from."""
        return ()

    def traits(self, inputs: Sequence[Traits]) -> Traits:
        return Traits()


class Learner(Source):
    """Evidence that is trained on features."""

    using: Names = slot("using", "the features, where there are several; `a + b` joins views", ())
    scale: Literal["standard", "none"] = option("whether features are standardised on the training rows", "standard")

    @property
    def own_view(self) -> Extractor | None:
        """What it reads where `using` is left out, if it brings features of its own."""
        return None


@operator
class Svm(Learner):
    """Binary support vector machines, whose margins become masses and are fused."""

    op: Literal["svm"] = "svm"
    strategy: Literal["ovo", "ovr"] = option("one versus one, or one versus the rest", "ovo")
    kernel: Literal["rbf", "linear", "chi2"] = option("the kernel; `chi2` is for histograms, and never scales", "rbf")
    C: Positive = option("the price of a training error", 1.0)
    gamma: Positive | Literal["scale"] = option(
        "the kernel's width; `scale` is 1 / (features × their variance), and for `chi2` 1 / the mean distance", "scale"
    )
    mass: Literal["continuous", "printed"] = option("`printed` is Martin's formula, which jumps at 0", "continuous")
    combine: Rule = option("the rule that fuses the binary masses", "dempster")

    @model_validator(mode="before")
    @classmethod
    def _leave_histograms_unscaled(cls, fields: Any) -> Any:
        return {"scale": "none", **fields} if isinstance(fields, dict) and fields.get("kernel") == "chi2" else fields

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        if self.kernel == "chi2" and self.scale == "standard":
            message = "standardised features are negative, and `kernel=chi2` takes histograms"
            yield self.say(Code.MISPLACED, message, "leave out `scale`", at="scale")

    def traits(self, inputs: Sequence[Traits]) -> Traits:
        return Traits(pairwise=self.strategy == "ovo", intersections=self.combine in HYPER_RULES)


@operator
class Logistic(Learner):
    """Multinomial logistic regression; its probabilities are the masses."""

    op: Literal["logistic"] = "logistic"
    C: Positive = option("the inverse of the regularisation strength", 1.0)


@operator
class Knn(Learner):
    """Denœux's evidential k-nearest neighbours, with its parameters learned."""

    op: Literal["knn"] = "knn"
    k: Annotated[int, Field(ge=1, le=1000)] = option("the number of neighbours", 5)


@operator
class Classifier(Learner):
    """Any scikit-learn classifier; its probabilities, or its calibrated scores, are the masses."""

    op: Literal["classifier"] = "classifier"
    name: str = argument("its class name, such as RandomForestClassifier")
    settings: tuple[tuple[str, Setting | tuple[Setting, ...]], ...] = slot(OTHER_OPTIONS, "its own parameters", ())


class Given(Source):
    """Columns that another system wrote."""

    pattern: str = argument("the columns; `*` stands for the class or element", "*")

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        if self.pattern.count("*") != 1:
            message = "the pattern needs exactly one `*`, which stands for the class"
            yield self.say(Code.WRONG_TYPE, message, 'as in `"p_*"`', at="pattern")


@operator
class Probabilities(Given):
    """Columns of class probabilities."""

    op: Literal["probabilities"] = "probabilities"


@operator
class Logits(Given):
    """Columns of class logits, read through a softmax."""

    op: Literal["logits"] = "logits"
    temperature: Positive = option("the logits are divided by it", 1.0)


@operator
class GivenMasses(Given):
    """Columns of masses, whose names are elements."""

    op: Literal["masses"] = "masses"

    def traits(self, inputs: Sequence[Traits]) -> Traits:
        return Traits(intersections=None)


@operator
class Combine(Source):
    """Fuses other evidence, all sources at once."""

    op: Literal["combine"] = "combine"
    sources: tuple[str, ...] = argument("the names of the evidence")
    by: Rule = slot("by", "the rule", "dempster")
    over: Space | None = slot("over", "`D^Θ` keeps mass on intersections", None)

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.sources

    def traits(self, inputs: Sequence[Traits]) -> Traits:
        made_on = {each.intersections for each in inputs} | {self.over == "D^Θ" or self.by in HYPER_RULES}
        if self.over == "2^Θ":
            return Traits()
        return Traits(intersections=True if True in made_on else None if None in made_on else False)

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        if len(self.sources) < 2:
            yield self.say(Code.MISSING, "`combine` needs two sources or more", "as in `combine near, forest`")
        if self.over == "2^Θ" and self.by in HYPER_RULES:
            yield self.say(Code.MISPLACED, f"`{self.by}` always fuses over D^Θ", "leave out `over`", at="over")


@operator
class Named(Source):
    """Other evidence, by its name alone."""

    op: Literal["evidence"] = "evidence"
    name: str = argument("its name")

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.name,)

    def traits(self, inputs: Sequence[Traits]) -> Traits:
        return inputs[0]


@operator
class Discount(Source):
    """Weakens the evidence before it: as a whole, or class by class (Mercier, Quost and Denœux)."""

    op: Literal["discount"] = "discount"
    follows = True
    reliability: Share | tuple[Share, ...] | Annotated[tuple[tuple[str, Share], ...], Shape.MAP] = option(
        "one share; or one for each class, as a list or as `{A: 0.6}`", REQUIRED
    )

    def traits(self, inputs: Sequence[Traits]) -> Traits:
        return inputs[0]

    def by_class(self, classes: Sequence[str]) -> list[float]:
        assert isinstance(self.reliability, tuple)
        named = dict(each for each in self.reliability if isinstance(each, tuple))
        listed = [each for each in self.reliability if not isinstance(each, tuple)]
        return listed or [named.get(name, 1.0) for name in classes]

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        if isinstance(self.reliability, tuple) and scope.classes:
            named = (each[0] for each in self.reliability if isinstance(each, tuple))
            yield from scope.strangers(self, "reliability", (tuple(named),))
            if (count := len(self.by_class(scope.classes))) != len(scope.classes):
                message = f"there are {count} reliabilities for {len(scope.classes)} classes"
                yield self.say(Code.OUT_OF_RANGE, message, "give one for each class, in order", at="reliability")
