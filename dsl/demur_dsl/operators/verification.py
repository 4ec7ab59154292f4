"""Verification: trials, their scores, the thresholds on them, and the Lausanne protocol."""

from collections.abc import Iterable, Iterator
from typing import Literal

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.base import Count, Flow, OpenShare, Positive, Reading, Share, argument, operator, option, slot
from demur_dsl.operators.data import Loader
from demur_dsl.operators.evidence import Learner, Source
from demur_dsl.operators.study import Protocol, Repeats
from demur_dsl.scope import Scope

CLASSES = ("genuine", "impostor")
SCORE = "score"
"""The column that is read where none is named."""


@operator
class Trials(Loader):
    """Verification trials with their scores: a table, a Bob score file, or a file of genuine and one of impostors."""

    op: Literal["trials"] = "trials"
    paths = ("path", "impostors")
    path: str = argument("the file; beside `impostors`, that of the genuine trials")
    impostors: str | None = option("the file of the impostor trials, where they have one of their own")
    columns: tuple[str, ...] = option("names for the columns of a file with no header, as `[true, claimed, face]`", ())
    claimed: str | None = option("the column of the claimed identity; by default `claimed`")
    true: str | None = option("the column of the true identity; by default `true`")
    label: str | None = option("a column that says genuine (1) or impostor (0 or −1); by default `label`")
    score: str | None = option("the column that is read where no `using` names one; by default `score`")
    distances: bool | tuple[str, ...] | None = option("`true` if low scores are better, or a list of such columns")

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        if len(set(self.columns)) < len(self.columns):
            yield self.say(Code.DUPLICATE, "two columns have one name", "give each its own", at="columns")


@operator
class Score(Source):
    """A column of scores. A threshold reads it as it is, and other steps as masses that are calibrated on dev."""

    op: Literal["score"] = "score"
    column: str = argument("the column", SCORE)


class Matcher(Learner):
    """Scores a sample against the mean of those that the claimed client enrolled with."""

    scale: Literal["standard", "none"] = option("whether features are standardised on the enrolment rows", "none")


@operator
class Cosine(Matcher):
    """The cosine between a sample and the claimed client's template, for `study lausanne`."""

    op: Literal["cosine"] = "cosine"


@operator
class Euclidean(Matcher):
    """The distance from a sample to the claimed client's template, for `study lausanne`."""

    op: Literal["euclidean"] = "euclidean"


@operator
class Threshold(Reading):
    """Answers `genuine` from a threshold on, and else `impostor`. The threshold is fixed on the dev trials."""

    op: Literal["threshold"] = "threshold"
    answers = True
    at: Literal["eer", "far", "frr", "min_hter", "cost"] | float = slot("at", "the criterion, or the threshold itself")
    rate: Share | None = argument("after `far` or `frr`, the rate that dev must not exceed", None)
    false_accept: Positive = option("for `at cost`, what accepting an impostor costs", 1.0)
    false_reject: Positive = option("for `at cost`, what refusing a genuine trial costs", 1.0)
    prior: OpenShare = option("for `at cost`, the share of trials that will be genuine", 0.5)

    @property
    def learns(self) -> bool:
        return isinstance(self.at, str)

    @property
    def weight(self) -> float:
        """That of FAR in the cost; FRR has the rest."""
        return 1 / (1 + self.false_reject / self.false_accept * self.prior / (1 - self.prior))

    def passes(self, flow: Flow) -> Iterable[Flow]:
        return (flow._replace(answer="precise"),)

    def check(self, scope: Scope) -> Iterator[Diagnostic]:
        if self.at in {"far", "frr"} and self.rate is None:
            yield self.say(Code.MISSING, f"`at {self.at}` needs a rate", f"as in `at {self.at} 1%`", at="at")
        elif self.at not in {"far", "frr"} and self.rate is not None:
            yield self.say(Code.MISPLACED, "only `far` and `frr` take a rate", "leave it out", at="rate")
        for name in ("false_accept", "false_reject", "prior"):
            if self.at != "cost" and self.written(name):
                yield self.say(Code.MISPLACED, f"`{name}` has no effect without `at cost`", "leave it out", at=name)
        yield from needs_trials(self, scope)


def needs_trials(step: Reading, scope: Scope) -> Iterator[Diagnostic]:
    if scope.classes and set(scope.classes) != set(CLASSES):
        message = "this step decides between `genuine` and `impostor`, and those are not the classes"
        yield step.say(Code.UNKNOWN_CLASS, message, "read the rows with `data trials`, or write `study lausanne`")


@operator
class Lausanne(Protocol):
    """Clients enrol, one set of impostors fixes the thresholds, and another, seen by nothing earlier, tests them."""

    op: Literal["lausanne"] = "lausanne"
    paths = ("roles",)
    configuration: Literal["I", "II"] = argument("`I` divides the early sessions by shot, and `II` by session", "I")
    session: str | None = option("the column of each sample's session; by default `session`")
    shot: str | None = option("the column that orders the samples of a session; by default `shot`")
    shots: Count | None = option("where no column gives sessions: so many of a subject's samples in a row make one")
    roles: str | None = option("a table of each subject's role: `client`, `impostor_dev` or `impostor_test`")
    dev_impostors: Count | None = option("how many people are drawn for that role; by default 25 in 295")
    test_impostors: Count | None = option("how many people are drawn for that role; by default 70 in 295")
    repeats: Repeats = option("how many times the roles are drawn", 1)

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        for name in ("dev_impostors", "test_impostors", "repeats"):
            if self.roles and self.written(name):
                yield self.say(Code.MISPLACED, "the file fixes the roles, so none are drawn", "leave it out", at=name)
        if self.shots and self.session:
            yield self.say(Code.DUPLICATE, "the sessions are given twice", "keep `session` or `shots`", at="shots")
