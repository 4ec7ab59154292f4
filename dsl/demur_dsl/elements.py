"""Elements as users write them, in a policy, a column header or a Python string."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from itertools import chain, product
from math import prod

from demur_dsl.diagnostics import Code, PolicyError, fault
from demur_dsl.errors import InputError
from demur_dsl.frame import FREE, Overlap, Terms, quote
from demur_dsl.source import Source
from demur_dsl.syntax.tree import Atom, Compound, Syntax

MAX_TERMS = 10_000
_PLAIN_UNION = re.compile(r"\w+(?:\|\w+)+")
_BARE_NAME = re.compile(r'"(?:[^"]|"")*"|([^|&∪∩()"\s](?:[^|&∪∩()"]*[^|&∪∩()"\s])?)')


def terms_of(value: Syntax) -> Terms:
    """Multiplies out: `A&(B|C)` is `A&B|A&C`."""
    if isinstance(value, Atom):
        return ((value.text,),)
    if not (isinstance(value, Compound) and value.symbol in "|&"):
        raise fault(Code.WRONG_TYPE, f"`{value.span.text}` is not a class or an element", value.span, "as in `A|B`")
    parts = [terms_of(part) for part in value.parts]
    if (sum if value.symbol == "|" else prod)([len(part) for part in parts]) > MAX_TERMS:
        raise fault(Code.TOO_LARGE, f"this element multiplies out to more than {MAX_TERMS:,} terms", value.span)
    if value.symbol == "|":
        return tuple(chain(*parts))
    return tuple(tuple(dict.fromkeys(chain(*choice))) for choice in product(*parts))


def parse_element(text: str, classes: Collection[str] = ()) -> Terms:
    """Outside a policy a name needs no quotes: `Ripple 45°|Sand`. Text that is exactly a class is that class."""
    text = text if text in classes else unicodedata.normalize("NFC", text).strip()
    return ((text,),) if text in classes or not re.search(r"[|&∪∩]", text) else _parse_compound(text)


@lru_cache(maxsize=4096)
def _parse_compound(text: str) -> Terms:
    if _PLAIN_UNION.fullmatch(text):  # A table may have thousands of these, and the parser takes longer.
        return tuple((name,) for name in text.split("|"))
    from demur_dsl.syntax.parser import parse_value

    try:
        return terms_of(parse_value(Source.of(_BARE_NAME.sub(lambda m: quote(m[1]) if m[1] else m[0], text))))
    except PolicyError:
        raise InputError(f"`{text}` is not an element; write classes joined by `|` and `&`, as in `A|(B&C)`") from None


@lru_cache(maxsize=64)
def parse_overlap(text: str) -> Overlap:
    """What follows `overlap` in a policy: `any`, `none`, `at most 2` or `only A&B, B&C`."""
    if text == "any":
        return FREE
    from demur_dsl.compiler import compile_source

    return compile_source(Source.of(f"overlap {text}", "<overlap>")).plan.overlap
