"""From what was typed after `demur explain` to a subject."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from demur.api.programs import is_path, open_program
from demur.explain.subject import Subject
from demur.notes import tell
from demur_dsl.compiler import compile_source, warn
from demur_dsl.elements import parse_overlap
from demur_dsl.errors import InputError
from demur_dsl.source import Source

_EXAMPLE = ("A", "B", "C")


def open_subject(
    policy: str,
    data_dir: Path | None,
    params: Mapping[str, str],
    classes: Sequence[str],
    overlap: str | None,
    named: Sequence[str] = (),
    complete: bool = False,
) -> Subject:
    """Where nothing else tells the classes, they are those `named` by some masses, which may be `complete`."""
    if overlap and not is_path(policy):
        program, folder = compile_source(Source.of(policy), params, overlap_known=False), data_dir or Path()
    else:
        program, folder = open_program(policy, data_dir, params)
    plan = program.plan.model_copy(update={"overlap": parse_overlap(overlap)}) if overlap else program.plan
    if not plan.policies:
        raise InputError(f"{program.source.name}: there is no policy to explain; add `policy plain = argmax betP`")
    if not (classes or plan.classes or plan.data):
        classes = _EXAMPLE if not complete and set(named) <= set(_EXAMPLE) else named
        if len(classes) < 2:
            raise InputError(f"the masses name only `{classes[0]}`; list all the classes with `--classes`")
        if not complete:
            tell(f"the classes are taken to be {', '.join(classes)}; name yours with `--classes`")
    subject = Subject(plan, folder, classes)
    if subject.has_classes:
        _ = subject.setting
    warn(dict.fromkeys([*program.warnings, *subject.warnings]))
    return subject
