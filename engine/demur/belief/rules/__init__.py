"""Combination rules. Each fuses all its sources at once, never pair by pair."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from demur.belief.arguments import is_hyper, overlap_model
from demur.belief.masses import Masses, spread
from demur.belief.rules.cautious import cautious
from demur.belief.rules.conjunctive import conjoin, normalised
from demur.belief.rules.mean import average
from demur.belief.rules.pcr import redistribute
from demur.belief.rules.unions import Raw, disjoin, hedge
from demur.belief.status import Status
from demur.faults import Faults
from demur_dsl.errors import InputError, suggest
from demur_dsl.frame import EXCLUSIVE, HYPER_RULES, Frame, Overlap


def combine(
    sources: Iterable[Masses], rule: str = "dempster", over: str | None = None, overlap: str | Overlap | None = None
) -> Masses:
    """Fuses sources that describe the same rows.

    >>> a = Masses([[0.6, 0.4]], focal=["A", "Θ"], classes=["A", "B"])
    >>> b = Masses([[0.5, 0.5]], focal=["B", "Θ"], classes=["A", "B"])
    >>> combine([a, b], rule="yager").mass("Θ"), combine([a, b], rule="dsmc").mass("A&B")
    (array([0.5]), array([0.3]))

    Classes are exclusive unless `over="D^Θ"`, the rule is `dsmc` or `dsmh`, or a source names an intersection.
    `overlap` replaces the sources' own model of D^Θ.
    """
    if isinstance(sources, Masses) or not isinstance(sources, Iterable):
        raise InputError("the sources go in one list: `combine([first, second])`")
    if (name := str(rule).casefold()) not in RULES:
        raise InputError(f"`{rule}` is not a combination rule; {suggest(name, RULES)}")
    if name in HYPER_RULES and is_hyper(over) is False:
        raise InputError(f"`{name}` always fuses over D^Θ; leave out `over`")
    sources = list(sources)
    frame = common_frame(sources, "D^Θ" if name in HYPER_RULES else over, overlap)
    return fuse(sources, name, frame)


def fuse(sources: Sequence[Masses], rule: str, frame: Frame) -> Masses:
    """The same on any model, even one that lacks some of the sources' classes."""
    if len(sources) == 1:
        # All that is left of a rule is what it does with mass on ∅.
        closing = ("dempster", "pcr5", "pcr6", "cautious", "murphy")
        rule = "dempster" if rule in closing else "yager" if rule in {"yager", "dsmh"} else "conjunctive"
    return RULES[rule](sources if rule in {"dubois_prade", "dsmh"} else [each.on(frame) for each in sources], frame)


def common_frame(sources: Sequence[Masses], over: str | None = None, overlap: str | Overlap | None = None) -> Frame:
    if not sources or not all(isinstance(source, Masses) for source in sources):
        raise InputError("the sources must be a list of `Masses`")
    first = sources[0]
    for number, source in enumerate(sources[1:], 2):
        if len(source) != len(first):
            raise InputError(f"source {number} has {len(source):,} rows, and the first has {len(first):,}")
        if source.frame is not first.frame and set(source.classes) != set(first.classes):
            raise InputError(f"source {number} has the classes {source.classes}, and the first has {first.classes}")
        if overlap is None and source.overlap != first.overlap:
            raise InputError(f"source {number} and the first differ in `overlap`; say which holds, with `overlap=`")
    if (hyper := is_hyper(over)) is None:
        hyper = overlap is not None or not all(each.frame.exclusive for each in sources)
    model = first.overlap if overlap is None else overlap_model(overlap)
    return Frame.of(first.classes, model if hyper else EXCLUSIVE)


def _faults(sources: Sequence[Masses]) -> Faults | None:
    return Faults.first(*(source.status.faults for source in sources))


def _result(sources: Sequence[Masses], frame: Frame, raw: Raw, status: Status | None = None) -> Masses:
    """Whatever the rule, the conflict is that of the sources' conjunctive sum."""
    status = status or Status(_faults(sources))
    if not status.log_agreement:
        status = replace(status, log_agreement=lambda: conjoin([source.on(frame) for source in sources])[1])
    return Masses.of(frame, sources[0].overlap if frame.exclusive else frame.overlap, *raw, status)


def _without_empty(sources: Sequence[Masses]) -> list[Masses]:
    """For the rules that have no place for mass on ∅."""
    return [source.with_status(Status(source.status.undecidable)) for source in sources]


def _dempster(sources: Sequence[Masses], frame: Frame) -> Masses:
    return normalised(*conjoin(sources), _faults(sources))


def _conjunctive(sources: Sequence[Masses], frame: Frame) -> Masses:
    fused, log_surviving = conjoin(sources)
    return fused.with_status(Status(_faults(sources), np.minimum(log_surviving, 0)))


def _yager(sources: Sequence[Masses], frame: Frame) -> Masses:
    fused, log_surviving = conjoin(sources)
    elements, kept = tuple(dict.fromkeys((*fused.elements, frame.theta))), np.minimum(log_surviving, 0)
    weights = spread(fused.elements, fused.weights, elements)
    weights = np.multiply(weights, np.exp(kept), out=weights if len(sources) > 1 else None)
    weights[elements.index(frame.theta)] -= np.expm1(kept)
    return _result(sources, frame, (elements, weights), Status(_faults(sources), log_agreement=lambda: kept))


def _disjunctive(sources: Sequence[Masses], frame: Frame) -> Masses:
    return _result(sources, frame, disjoin(frame, [source.with_empty() for source in sources]))


def _pcr(rule: str) -> Callable[[Sequence[Masses], Frame], Masses]:
    def apply(sources: Sequence[Masses], frame: Frame) -> Masses:
        sources = _without_empty(sources)
        elements, weights, log_agreed = redistribute(sources, rule)
        return _result(sources, frame, (elements, weights), Status(_faults(sources), log_agreement=lambda: log_agreed))

    return apply


def _cautious(sources: Sequence[Masses], frame: Frame) -> Masses:
    closed = _without_empty(sources)
    elements, weights, dogmatic = cautious(closed)
    return _result(sources, frame, (elements, weights), Status(Faults.first(_faults(closed), dogmatic)))


def _mean(sources: Sequence[Masses], frame: Frame) -> Masses:
    return _result(sources, frame, average([source.with_empty() for source in sources]))


def _murphy(sources: Sequence[Masses], frame: Frame) -> Masses:
    mean = _mean(sources, frame)
    fused = _dempster([mean] * len(sources), frame)
    return fused.with_status(replace(fused.status, log_agreement=mean.status.log_agreement))


RULES: dict[str, Callable[[Sequence[Masses], Frame], Masses]] = {
    "dempster": _dempster,
    "conjunctive": _conjunctive,
    "disjunctive": _disjunctive,
    "yager": _yager,
    "dubois_prade": lambda sources, frame: _result(sources, frame, hedge(frame, sources, hybrid=False)),
    "pcr5": _pcr("pcr5"),
    "pcr6": _pcr("pcr6"),
    "dsmc": _conjunctive,
    "dsmh": lambda sources, frame: _result(sources, frame, hedge(frame, sources, hybrid=True)),
    "cautious": _cautious,
    "murphy": _murphy,
    "mean": _mean,
}
