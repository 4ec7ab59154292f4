"""`param`: values that are named once."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

from demur_dsl.diagnostics import Code, Diagnostic, PolicyError, fault
from demur_dsl.errors import closest
from demur_dsl.syntax.tree import Atom, Compound, Each, Map, Syntax, parts_of

MAX_VALUES = 10_000
MAX_DEPTH = 100


class Params:
    def __init__(self, values: Mapping[str, Syntax], broken: Mapping[str, tuple[Diagnostic, ...]]) -> None:
        self.values, self._broken = values, broken
        self.used: set[str] = set()
        self._known: dict[str, Syntax] = {}

    def resolve(self, value: Syntax, word: str = "") -> Syntax:
        """The value with the params in it replaced. The names in an element are classes, and stay."""
        return _bounded(self._resolve(value, (), 0))

    def advise(self, said: Diagnostic) -> Diagnostic:
        """A value of the wrong type may be a misspelt param."""
        if said.code != Code.WRONG_TYPE or not said.span:
            return said
        match = closest(said.span.text, [*self.values, *(edit.text for edit in said.fix)])
        if not match or match not in self.values or (said.hint and not said.fix):
            return said
        return replace(said, hint=f"did you mean `{match}`?", fix=(said.span.becomes(match),))

    def _resolve(self, value: Syntax, through: tuple[str, ...], depth: int) -> Syntax:
        if depth > MAX_DEPTH:
            raise _too_large(value)
        match value:
            case Atom(text=name, quoted=False) if name in self.values:
                if name in through:
                    path = " → ".join([*through[through.index(name) :], name])
                    raise fault(Code.CYCLE, f"a param is defined by itself: {path}", value.span, "give it a value")
                self.used.add(name)
                if name not in self._known:
                    self._known[name] = self._resolve(self.values[name], (*through, name), depth + 1)
                return self._known[name]
            case Atom(text=name, quoted=False) if name in self._broken:
                raise PolicyError(*self._broken[name])
            case Compound(symbol="[]" | ".." | "+") | Each():
                return replace(value, parts=tuple(self._resolve(part, through, depth + 1) for part in value.parts))
            case Map():
                pairs = tuple((key, self._resolve(entry, through, depth + 1)) for key, entry in value.pairs)
                return replace(value, pairs=pairs)
        return value


def _bounded(value: Syntax) -> Syntax:
    """Params share their parts, so a few lines can name a value that is exponentially large."""
    level, count = [value], 0
    for _ in range(MAX_DEPTH):
        level = list(islice((part for each in level for part in parts_of(each)), MAX_VALUES + 1))
        if (count := count + len(level)) > MAX_VALUES:
            break
        if not level:
            return value
    raise _too_large(value)


def _too_large(value: Syntax) -> PolicyError:
    message = f"a value, with its params put in, has at most {MAX_VALUES:,} parts in {MAX_DEPTH} levels"
    return fault(Code.TOO_LARGE, message, value.span, "write a smaller one")
