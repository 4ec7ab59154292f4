"""Text to a checked plan."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from demur_dsl.binding.binder import Binder
from demur_dsl.checker import check
from demur_dsl.checker.declarations import unused_names
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError, in_order
from demur_dsl.errors import DemurWarning, closest
from demur_dsl.operators.base import operators
from demur_dsl.plan import Plan
from demur_dsl.source import Source
from demur_dsl.syntax.parser import STATEMENTS, first_words, parse_file, parse_sentence, parse_value


@dataclass(frozen=True)
class Program:
    """A plan with the text that it came from."""

    plan: Plan
    source: Source
    warnings: tuple[Diagnostic, ...]


def compile_source(
    source: Source,
    overrides: Mapping[str, object] | None = None,
    sentence: bool | None = None,
    overlap_known: bool = True,
) -> Program:
    """Raises a `PolicyError` that holds all the faults. `overrides` replace the values of params.

    A sentence for masses that bring their own `overlap` is checked against it later.
    """
    sentence = is_sentence(source) if sentence is None else sentence
    statements, found = ([parse_sentence(source)], []) if sentence else parse_file(source)
    values = {name: parse_value(Source.of(str(value), f"<{name}>")) for name, value in (overrides or {}).items()}
    binder = Binder(statements, values, sentence)
    plan = binder.plan()
    found += binder.diagnostics
    if found:
        # What failed to bind is missing from the plan: its name is neither unknown nor a reason to call others unused.
        found += (each for each in check(plan) if each.code != Code.UNKNOWN_NAME)
    else:
        found += (*check(plan), *unused_names(plan), *binder.unused_params())
    if not overlap_known:
        found = [each for each in found if each.code != Code.ALL_PLAUSIBLE]
    return Program(plan, source, settle(found))


def parse(text: str, **params: object) -> Plan:
    """The plan of a policy file's text, or of one sentence. Keywords override its params.

    >>> parse("reject by bel then argmax betP").policies[0].steps[1].measure
    'betP'
    """
    program = compile_source(Source.of(text), params)
    warn(program.warnings)
    return program.plan


def settle(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """The warnings, if there is no error."""
    found = in_order(diagnostics)
    if any(each.is_error for each in found):
        raise PolicyError(*found)
    return found


def warn(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        warnings.warn(DemurWarning(diagnostic), stacklevel=3)


def is_sentence(source: Source) -> bool:
    words = first_words(source)
    if any(word in STATEMENTS for word in words):
        return False
    return not words or closest(words[0], [*STATEMENTS, *operators("policy", words[0])]) not in STATEMENTS
