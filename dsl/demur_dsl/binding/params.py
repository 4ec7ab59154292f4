"""`param` and `each`: values that are named once, and values that make one policy each."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal

from demur_dsl.binding.values import number
from demur_dsl.diagnostics import Code, fault
from demur_dsl.syntax.tree import Atom, Compound, Each, Map, Syntax, spelling

MAX_SWEEP = 2000


class Params:
    def __init__(self, values: Mapping[str, Syntax]) -> None:
        self.values = values
        self.used: set[str] = set()
        self._known: dict[str, Syntax] = {}

    def resolve(self, value: Syntax, word: str = "", through: tuple[str, ...] = ()) -> Syntax:
        """The value with the params in it replaced. The names in an element are classes, and stay."""
        match value:
            case Atom(text=name, quoted=False) if name in self.values:
                if name in through:
                    path = " → ".join([*through[through.index(name) :], name])
                    raise fault(Code.CYCLE, f"a param is defined by itself: {path}", value.span, "give it a value")
                if len(through) > 32:
                    raise fault(Code.TOO_LARGE, "params name each other more than 32 deep", value.span)
                self.used.add(name)
                if name not in self._known:
                    self._known[name] = self.resolve(self.values[name], word, (*through, name))
                return self._known[name]
            case Compound(symbol="[]" | ".." | "+") | Each():
                return replace(value, parts=tuple(self.resolve(part, word, through) for part in value.parts))
            case Map():
                pairs = tuple((key, self.resolve(entry, word, through)) for key, entry in value.pairs)
                return replace(value, pairs=pairs)
        return value


class Sweep:
    """Walks through every combination of the `each` values in one policy.

    Bind the policy once for each turn of the loop: the first turn finds the `each` values, and the others vary them.
    """

    def __init__(self, params: Params) -> None:
        self._params = params
        self._axes: dict[object, tuple[str, list[Syntax]]] = {}
        self._turn = 0

    def __iter__(self) -> Iterator[None]:
        while self._turn < self._size:
            yield None
            self._turn += 1

    @property
    def _size(self) -> int:
        size = 1
        for _, values in self._axes.values():
            size *= len(values)
        return size

    def resolve(self, value: Syntax, word: str) -> Syntax:
        value = self._params.resolve(value)
        if not isinstance(value, Each):
            return value
        if value.span not in self._axes:
            taken = sum(label.rstrip("0123456789") == word for label, _ in self._axes.values())
            self._axes[value.span] = f"{word}{taken + 1 if taken else ''}", _expand(value)
            if self._size > MAX_SWEEP:
                raise _too_many(self._size, value)
        return self._choices()[value.span]

    def _choices(self) -> dict[object, Syntax]:
        chosen, rest = {}, self._turn
        for key, (_, values) in reversed(self._axes.items()):
            rest, place = divmod(rest, len(values))
            chosen[key] = values[place]
        return chosen

    @property
    def chosen(self) -> tuple[tuple[str, str], ...]:
        choices = self._choices()
        return tuple((label, spelling(choices[key])) for key, (label, _) in self._axes.items())


def _expand(each: Each) -> list[Syntax]:
    if not each.stepped:
        if not each.parts or len({spelling(part) for part in each.parts}) < len(each.parts):
            raise fault(Code.DUPLICATE, "`each` needs values, and all different", each.span, "as in `each [0.3, 0.5]`")
        return list(each.parts)
    numbers = [exact for part in each.parts if (exact := number(part)) is not None]
    hint = "as in `each 0..1 step 0.1`"
    if len(numbers) < len(each.parts):
        raise fault(Code.WRONG_TYPE, "`each` steps through numbers", each.span, hint)
    low, high, step = (*numbers, Decimal(1))[:3]
    if step <= 0 or low > high or (len(numbers) == 2 and high - low <= 1):
        raise fault(Code.OUT_OF_RANGE, "`each` goes up from its first number by a `step` above 0", each.span, hint)
    if (count := int((high - low) / step + Decimal("1e-9")) + 1) > MAX_SWEEP:
        raise _too_many(count, each)
    scale, unit = (100, "%") if each.parts[1].span.text.endswith("%") else (1, "")
    return [Atom(each.span, f"{float((low + place * step) * scale):.12g}{unit}") for place in range(count)]


def _too_many(count: int, each: Each) -> Exception:
    message = f"this sweep makes {Decimal(count):.6g} policies, and the limit is {MAX_SWEEP:,}"
    return fault(Code.TOO_LARGE, message, each.span, "take a larger step, or let `auto` find the value")
