"""From the arguments of a `PolicyClassifier` to a plan."""

from collections.abc import Mapping
from textwrap import indent

from demur_dsl.compiler import compile_source, is_sentence, warn
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import InputError
from demur_dsl.plan import Plan
from demur_dsl.source import Source

_NAME = "classifier"


def plan_of(policy: str, goal: str | None, params: Mapping[str, object], seed: int, supplied: bool) -> Plan:
    """`policy` is a sentence, or the text of a file with one policy. `supplied`: an estimator gives the evidence."""
    if not isinstance(policy, str):
        raise InputError(f'the policy comes first, as text such as "argmax betP", not {type(policy).__name__}')
    if is_sentence(Source.of(policy)):
        lines = [f"policy {_NAME} = {indent(policy, ' ').strip()}", *(f"param {name} = 0" for name in params)]
        policy = "\n".join([*lines, f"tune {_NAME} to {goal}"] if goal else lines)
    elif goal:
        raise InputError("`goal` goes with a sentence; in the text of a file, write a `tune` statement")
    program = compile_source(Source.of(policy), params, sentence=False)
    plan = program.plan
    if len(plan.policies) != 1:
        hint = "in place of `each`, search over `params` with GridSearchCV"
        raise InputError(f"a PolicyClassifier takes one policy, and this text makes {len(plan.policies)}; {hint}")
    if plan.data or plan.classes or plan.unknown:
        raise InputError(
            "a PolicyClassifier gets its rows and classes from `fit`; leave out `data`, `classes`, `unknown`"
        )
    for declared in (each for each in (*plan.features, *plan.evidence) if supplied and each.span()):
        message = "`estimator` is the evidence, and reads every column"
        raise PolicyError(declared.say(Code.MISPLACED, message, "leave out this statement, or the estimator"))
    warn(program.warnings)
    return plan if plan.study.written("seed") else plan.model_copy(update={"study": plan.study.replace(seed=seed)})
