"""What the compiler says of some text."""

from demur_dsl.compiler import compile_source
from demur_dsl.diagnostics import PolicyError
from demur_dsl.source import Source


def plan_of(text, **overrides):
    return compile_source(Source.of(text), overrides).plan


def said(text, **overrides):
    """Errors and warnings alike."""
    try:
        return compile_source(Source.of(text), overrides).warnings
    except PolicyError as error:
        return error.diagnostics


def only(text, **overrides):
    found = said(text, **overrides)
    assert len(found) == 1, "\n".join(map(str, found))
    return found[0]


def unmark(marked):
    """Text with «a part» marked, as the plain text and the bounds of that part."""
    return marked.replace("«", "").replace("»", ""), (marked.index("«"), marked.index("»") - 1)
