"""What can be asked of the `chosen` policies of a subject, or of all if none is."""

from collections.abc import Iterator
from pathlib import Path

from demur.belief.masses import Masses
from demur.explain.literal import Literal
from demur.explain.overview import overview
from demur.explain.subject import Subject
from demur.explain.trace import trace
from demur.explain.words import heading, indented
from demur.files import atomic
from demur.notes import tell
from demur_dsl.errors import DemurError, InputError

_MOST_PANELS = 16


def in_words(subject: Subject, chosen: list[str]) -> list[str]:
    try:
        known = subject.has_classes or bool(subject.loaded.classes)
    except DemurError as error:
        cause = error.diagnostics[0].message if hasattr(error, "diagnostics") else error
        tell(f"{cause}; so the classes are unknown, and no candidates are listed: give `--classes` or `--data-dir`")
        known = False
    return overview(subject.plan, subject.policies(chosen), subject.setting if known else None)


def traces(subject: Subject, chosen: list[str], masses: Masses) -> Iterator[str]:
    for place, policy in enumerate(subject.policies(chosen)):
        lines = trace(subject.procedure(policy), Literal(masses))
        yield from [*[""] * bool(place), heading(policy.name), *indented(lines)]


def draw(subjects: list[Subject], chosen: list[str], theta: float, path: Path) -> None:
    from demur.explain.picture import picture
    from demur.explain.regions import panel

    if path.suffix.lower() != ".svg":
        raise InputError(f"{path}: the picture is SVG; name a file such as `regions.svg`")
    if not 0 <= theta < 1:
        raise InputError(f"`--theta` is a mass, at least 0 and below 1, and this is {theta:g}")
    drawn = [(subject, policy) for subject in subjects for policy in subject.policies(chosen)]
    if len(drawn) > _MOST_PANELS:
        raise InputError(f"a picture holds {_MOST_PANELS} policies, and these are {len(drawn)}; choose with `--policy`")
    if len({subject.setting.classes for subject in subjects}) > 1:
        raise InputError("the policies of one picture share their classes; give them with `--classes`")
    text = picture([panel(subject, policy, theta) for subject, policy in drawn], theta)
    with atomic(path) as temporary:
        temporary.write_text(text, encoding="utf-8")
