"""Values for params that come from `--set` or from Python."""

from collections.abc import Mapping
from pathlib import PurePath

from demur_dsl.diagnostics import PolicyError
from demur_dsl.errors import InputError, suggest
from demur_dsl.source import Source, Span
from demur_dsl.syntax.parser import parse_value
from demur_dsl.syntax.tree import Atom, Statement, Syntax


def param_values(declared: Mapping[str, Statement], overrides: Mapping[str, object]) -> dict[str, Syntax]:
    for name in sorted(overrides.keys() - declared.keys()):
        raise InputError(f"there is no `param {name}` to set; {suggest(name, declared)}")
    values = {name: statement.items[0] for name, statement in declared.items() if statement.items}
    return values | {name: _read(name, value, values.get(name)) for name, value in overrides.items()}


def _read(name: str, value: object, default: Syntax | None) -> Syntax:
    """The shell has taken the quotes off a path or a name with spaces, so such text is taken as it is."""
    source = Source.of(str(value), f"<--set {name}>")
    verbatim = Atom(Span(source, 0, len(source.text)), source.text, quoted=True)
    structured = source.text.startswith(("[", "{", '"', "'", "each "))
    is_text = (isinstance(default, Atom) and default.quoted and isinstance(value, str)) or "#" in source.text
    if isinstance(value, PurePath) or (is_text and not structured):
        return verbatim
    try:
        return parse_value(source)
    except PolicyError:
        if structured:
            raise
        return verbatim
