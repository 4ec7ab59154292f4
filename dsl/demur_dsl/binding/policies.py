"""Binds each `policy` statement, with its goal, to as many policies as it sweeps over."""

from collections.abc import Iterator
from itertools import islice

from demur_dsl.advice import respell
from demur_dsl.binding.chains import Chains
from demur_dsl.binding.clauses import bind_goal
from demur_dsl.binding.statements import Statements
from demur_dsl.binding.sweeps import Sweep
from demur_dsl.binding.values import read
from demur_dsl.diagnostics import Code, fault
from demur_dsl.operators.base import walk
from demur_dsl.plan import Goal, Policy
from demur_dsl.syntax.tree import Statement

MAX_POLICIES = 5000


def bind_policies(statements: Statements, chains: Chains) -> list[Policy]:
    goals = _goals(statements)
    room = MAX_POLICIES

    def family(name: str, statement: Statement) -> list[Policy]:
        nonlocal room
        made = list(islice(_sweep(name, statement, chains, goals.get(name)), room + 1))
        room -= len(made)
        if made and room < 0:
            message = f"a file makes at most {MAX_POLICIES:,} policies"
            raise fault(Code.TOO_LARGE, message, statement.span, "sweep over fewer values")
        return [each for each in made if not any(step.contradictory for step in walk(each.steps))] or made[:1]

    return [policy for policies in statements.each("policy", family) for policy in policies]


def _sweep(family: str, statement: Statement, chains: Chains, goal: Goal | None) -> Iterator[Policy]:
    sweep = Sweep(chains.params)
    for _ in sweep:
        steps = chains.bind(statement.chain, "policy", sweep.resolve)
        values = ", ".join(f"{label}={value}" for label, value in sweep.chosen)
        name = f"{family}[{values}]" if values else family
        policy = Policy(name=name, family=family, swept=sweep.chosen, steps=steps, goal=goal)
        yield policy.located((statement.name or statement.keyword).span)


def _goals(statements: Statements) -> dict[str, Goal]:
    goals: dict[str, Goal] = {}
    for written, goal in statements.each("tune", lambda _, statement: bind_goal(statement, statements.params)):
        with statements.reporting():
            if (name := read(written, str, "`tune`")) not in statements["policy"]:
                advice = respell(name, statements["policy"], written.span)
                raise fault(Code.UNKNOWN_NAME, f"no policy is called `{name}`", written.span, *advice)
            if goals.setdefault(name, goal) is not goal:
                raise fault(Code.DUPLICATE, f"`{name}` is tuned twice", written.span, "keep one goal")
    return goals
