"""One row's way through a policy, read from the flow that decided it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from demur.arrays import ALL
from demur.belief.gauges import class_values
from demur.belief.masses import Masses
from demur.belief.one_versus_rest import OneVersusRest
from demur.data.trials.similarity import Scored
from demur.explain import runners_up as _more_workings  # noqa: F401
from demur.explain.literal import Literal, feature_judges
from demur.explain.shift import least_shift
from demur.explain.words import answer_of, glossed, indented, number, outcome, some, written
from demur.explain.workings import workings
from demur.policy.decisions import Answer
from demur.policy.flow import Flow, Procedure
from demur.policy.judge import Judge, Readings, Verdict
from demur_dsl.frame import Frame
from demur_dsl.operators.base import Reading

_SHOWN = 8
_MOST_FOCAL = 1024


def trace(procedure: Procedure, row: Readings) -> list[str]:
    flow, literal = procedure.run(row), isinstance(row, Literal)
    lines: list[str] = []
    read: dict[str | None, Masses] = {}
    for count, judge in enumerate(procedure.judges.values(), 1):
        if judge not in flow.trail:
            lines.append(f"{count}. {written(judge.spec)}: not reached")
            continue
        body = []
        if literal and judge in feature_judges(procedure):
            body.append("passed by: it looks at features, and masses have none")
        elif judge not in flow.verdicts:
            body.append(f"cannot be judged: {flow.decisions.to_frame()['reason'][0]}")
        else:
            spec = judge.spec
            if (
                isinstance(spec, Reading)
                and spec.reads == "evidence"
                and (name := None if literal else spec.using) not in read
            ):
                read[name] = row.masses(str(name), ALL)
                body.append(f"masses{f' from {name}' if name else ''}: {_masses(read[name])}")
            body += _step(flow, judge)
        lines += [f"{count}. {written(judge.spec)}", *indented(body, 3)]
    decisions = flow.decisions
    answer, was = answer_of(decisions, decisions.fates[0]), outcome(decisions, decisions.fates[0])
    lines.append(f"Result: {f'decided {glossed(answer)}' if answer else was}")
    if was != "invalid" and not any(judge.spec.oracle for judge in procedure.judges.values()):
        # A threshold reads the score behind some masses, and would not notice a shift of them.
        movable = [name for name, masses in read.items() if _can_list(masses) and not isinstance(masses, Scored)]
        lines += (_nearest(procedure, row, name, was) for name in movable)
    return lines


def _step(flow: Flow, judge: Judge[Any]) -> Iterator[str]:
    if judge.learned:
        yield "learned: " + some([f"{label} {number(value)}" for label, value in judge.learned.items()], _SHOWN)
    yield from workings(judge, flow.seen(judge), flow.verdicts[judge])
    yield f"→ {_effect(flow.verdicts[judge])}"


def _effect(verdict: Verdict) -> str:
    def holds(name: str) -> bool:
        return (mask := getattr(verdict, name)) is not None and bool(mask[0])

    if holds("rejected") or holds("deferred"):
        return "rejects" if holds("rejected") else "defers"
    if holds("boundary") or holds("negative"):
        return f"goes on, marked {'boundary' if holds('boundary') else 'negative'}"
    if (answers := verdict.answers) and (verdict.settled is None or holds("settled")):
        answer = Answer(answers.frame, answers.table[answers.codes[0]])
        return f"{'settles with' if holds('settled') else 'answers'} {answer}"
    return "goes on"


def _can_list(masses: Masses) -> bool:
    return (1 << masses.frame.size if isinstance(masses, OneVersusRest) else len(masses.elements)) <= _MOST_FOCAL


def _name(frame: Frame, element: int) -> str:
    return "Θ" if element == frame.theta else frame.text(element)


def _masses(masses: Masses) -> str:
    if _can_list(masses):
        elements, weights = masses.with_empty()
        opening = ""
    else:
        elements, weights, opening = masses.frame.singles, class_values(masses, "betP"), "too many to list; betP is "
    order = [place for place in np.argsort(-weights[:, 0], kind="stable") if weights[place, 0] > 0]
    listed = some([f"{_name(masses.frame, elements[at])}: {number(weights[at, 0])}" for at in order], _SHOWN)
    return f"{opening}{{{listed}}}"


def _nearest(procedure: Procedure, row: Readings, name: str | None, was: str) -> str:
    frame, where = row.masses(str(name), ALL).frame, f" in {name}" if name else ""
    if (shift := least_shift(procedure, row, name, was)) is None:
        return f"No shift of mass{where} to one element was found that changes this."
    donor = "the others" if shift.donor is None else _name(frame, shift.donor)
    amount = f"{number(shift.amount)} of mass" if shift.amount else "any mass at all"
    move = f"move {amount}{where} from {donor} to {_name(frame, shift.receiver)}"
    return f"Nearest change: {move}, and the row is {shift.outcome}."
