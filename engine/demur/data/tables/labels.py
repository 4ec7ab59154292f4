"""Cells as text, and as codes of labels."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence

import numpy as np
import polars as pl

from demur.arrays import Ints
from demur_dsl.errors import InputError, suggest

_ENDING = re.compile(r"(?<=\d)\.0+$|(?<=\w)[.,;\0]+$")


def normal(text: str) -> str:
    """One spelling for texts that look the same."""
    return unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text).replace("\xa0", " ").strip())


def as_text(cells: pl.Series) -> pl.Series:
    cells = cells.alias("")  # polars would take a name such as `^a$` for a pattern.
    if cells.dtype.is_float():
        # Integers turn into floats as soon as one is missing, and must keep their names.
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0").replace("-0", "0")
    if cells.dtype == pl.Boolean:
        return cells.cast(pl.String).str.to_titlecase()
    text = cells.cast(pl.String).str.strip_chars()
    return text.replace("", None) if text.str.len_bytes().min() == 0 else text


def encode(
    cells: pl.Series, declared: Sequence[str] | None, distinct: Collection[str], place: Callable[[int], str]
) -> tuple[Ints, tuple[str, ...]]:
    """Works on the distinct values, so that the rows are touched only to be coded."""
    values, positions = _factorise(cells.alias(""))
    spellings = [normal(text or "") for text in as_text(values)]
    present = set(spellings) - {""}
    labels = [label for label in declared if label in present] if declared else sorted(present, key=_natural)
    code_of = {label: code for code, label in enumerate(labels)}

    def first_place(label: str) -> str:
        return place(int(np.array([spelling == label for spelling in [*spellings, ""]])[positions].argmax()))

    if stray := min(present - code_of.keys(), default=None):
        raise InputError(
            f"{first_place(stray)}: the header does not declare `{stray}` for column `{cells.name}`; "
            + suggest(stray, declared or ())
        )
    allowed = {normal(label) for label in (*distinct, *(declared or ()))}
    by_gist: dict[str, str] = {}
    for label in labels:
        other = by_gist.setdefault(_gist(label), label)
        if other != label and not {label, other} <= allowed:
            how = "letter case" if label.lower() == other.lower() else "how it was typed"
            raise InputError(
                f"{first_place(label)}: the label `{label}` in column `{cells.name}` differs only in {how} from "
                f"`{other}` ({first_place(other)}); spell them alike, or name both in `classes`"
            )
    codes = np.array([code_of.get(spelling, -1) for spelling in [*spellings, ""]], dtype=np.int32)
    return codes.take(positions), tuple(labels)


def _gist(label: str) -> str:
    """What spellings of one label share, as `Sand` and `sand.` do, or `1` and `1.0`. One letter keeps its case."""
    plain = unicodedata.normalize("NFKC", label)
    return _ENDING.sub("", plain.lower()) if len(plain) > 1 else plain


def _factorise(cells: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct values, and each row's position among them: one past the end for a null."""
    if cells.dtype.is_numeric():
        values = cells.unique().sort(nulls_last=True)
        return values, values.search_sorted(cells).to_numpy()
    text = as_text(cells) if cells.dtype == pl.Boolean else cells.cast(pl.String)
    values = text.unique().drop_nulls()
    return values, text.cast(pl.Enum(values)).to_physical().fill_null(len(values)).to_numpy()


def _natural(label: str) -> tuple[float, list[str | float], str]:
    """Numbers first, by value; then text, with `c2` before `c10`."""
    is_number = re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", label)
    parts = re.split(r"(\d+)", label.casefold())
    return float(label) if is_number else np.inf, [float(p) if i % 2 else p for i, p in enumerate(parts)], label
