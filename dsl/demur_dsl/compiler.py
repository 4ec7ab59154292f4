"""Text to a checked plan."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from demur_dsl.binding.binder import Binder
from demur_dsl.binding.statements import Statements
from demur_dsl.checker import check
from demur_dsl.checker.declarations import unused_names
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError, in_order
from demur_dsl.errors import DemurWarning, InputError, closest
from demur_dsl.operators.base import operators
from demur_dsl.plan import Plan
from demur_dsl.source import Source
from demur_dsl.syntax.parser import STATEMENTS, first_words, parse_sentence
from demur_dsl.uses import Files


@dataclass(frozen=True)
class Program:
    """A plan with the text that it came from."""

    plan: Plan
    source: Source
    warnings: tuple[Diagnostic, ...]
    used: Mapping[str, Source] = field(default_factory=dict)
    """The files that `use` brought in, by their paths from the main file."""

    @property
    def text(self) -> str:
        """All that was written, for reports and saved models."""
        others = (f"# ---- used file: {path} ----\n{source.text}" for path, source in self.used.items())
        return "\n\n".join([self.source.text, *others])


def compile_source(
    source: Source,
    overrides: Mapping[str, object] | None = None,
    sentence: bool | None = None,
    overlap_known: bool = True,
    own_folders: bool = True,
) -> Program:
    """Raises a `PolicyError` that holds all the faults. `overrides` replace the values of params.

    A sentence for masses that bring their own `overlap` is checked against it later. Without `own_folders`, the paths
    in used files start where those of the main file do.
    """
    if not sentence and is_json(source):
        return _compile_json(source, overrides)
    sentence = is_sentence(source) if sentence is None else sentence
    files = None if sentence else Files(source, own_folders)
    if files and not files.complete:
        raise PolicyError(*files.diagnostics)  # Every name from the missing file would be another fault.
    statements = Statements(files.statements if files else [parse_sentence(source)], overrides or {})
    plan = Binder(statements, sentence).plan()
    if found := [*(files.diagnostics if files else ()), *statements.diagnostics]:
        found += (each for each in check(plan) if not _follows_from_another(each, plan, statements))
    else:
        unused = (*unused_names(plan), *statements.unused_params()) if plan.policies else ()
        found += (*check(plan), *(each for each in unused if each.span and each.span.source is source))
    if not overlap_known:
        found = [each for each in found if each.code != Code.ALL_PLAUSIBLE]
    return Program(plan, source, settle(found), files.used if files else {})


def _follows_from_another(said: Diagnostic, plan: Plan, statements: Statements) -> bool:
    """What failed to bind is missing from the plan, and that is no second fault."""
    if said.code == Code.UNKNOWN_NAME and said.span:
        return said.span.text.strip('"').partition("[")[0] in statements["policy"]
    if said.code == Code.NO_GOAL:
        return bool(statements["tune"]) and not any(policy.goal for policy in plan.policies)
    return said.code == Code.MISSING and said.span == plan.study.span() and bool(statements["data"])


def _compile_json(source: Source, overrides: Mapping[str, object] | None) -> Program:
    from demur_dsl.interchange.reading import read_plan

    if overrides:
        raise InputError(f"{source.name}: a plan has no params to set; edit its values, or set them in the policy file")
    try:
        plan = read_plan(source)
        found = tuple(check(plan))
    except PolicyError as error:
        found = error.diagnostics
    # Fixes are written in the language, and do not fit JSON.
    said = settle(replace(each, fix=()) for each in found)
    return Program(plan, source, said)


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


def is_json(source: Source) -> bool:
    return source.name.lower().endswith(".json") or source.text.lstrip().startswith("{")


def is_sentence(source: Source) -> bool:
    words = first_words(source)
    if any(word in STATEMENTS for word in words):
        return False
    return not words or closest(words[0], [*STATEMENTS, *operators("policy", words[0])]) not in STATEMENTS
