"""`each`: values that make one policy each."""

from collections.abc import Iterator
from decimal import Decimal

from demur_dsl.binding.params import Params
from demur_dsl.binding.values import number
from demur_dsl.diagnostics import Code, fault
from demur_dsl.syntax.tree import Atom, Each, Syntax, spelling

MAX_SWEEP = 2000


class Sweep:
    """Walks through every combination of the `each` values in one policy.

    Bind the policy once for each turn of the loop: the first turn finds the `each` values, and the others vary them.
    """

    def __init__(self, params: Params) -> None:
        self._params = params
        self._axes: dict[object, tuple[str, list[Syntax]]] = {}
        self._resolved: dict[Syntax, Syntax] = {}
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
        if value not in self._resolved:
            self._resolved[value] = self._params.resolve(value)
        value = self._resolved[value]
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
    if low > high:
        first, last = (part.span for part in each.parts[:2])
        swap = first.becomes(last.text), last.becomes(first.text)
        raise fault(
            Code.OUT_OF_RANGE,
            "the bounds are the wrong way round",
            each.span,
            f"write `{last.text}..{first.text}`",
            *swap,
        )
    if step <= 0 or (len(numbers) == 2 and high - low <= 1):
        raise fault(Code.OUT_OF_RANGE, "`each` goes up from its first number by a `step` above 0", each.span, hint)
    if (count := int((high - low) / step + Decimal("1e-9")) + 1) > MAX_SWEEP:
        raise _too_many(count, each)
    scale, unit = (100, "%") if each.parts[1].span.text.endswith("%") else (1, "")
    return [Atom(each.span, f"{float((low + place * step) * scale):.12g}{unit}") for place in range(count)]


def _too_many(count: int, each: Each) -> Exception:
    message = f"this sweep makes {Decimal(count):.6g} policies, and the limit is {MAX_SWEEP:,}"
    return fault(Code.TOO_LARGE, message, each.span, "take a larger step, or let `auto` find the value")
