"""What became of each row."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import dropwhile
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Bools, Floats, Ints, Rows
from demur.policy.judge import Reason
from demur.policy.text import lookup
from demur_dsl.frame import Frame

if TYPE_CHECKING:
    import polars as pl

DEFERRED, REJECTED, INVALID, FIRST_ANSWER = range(4)
"""A row's fate is one of the first three, or `FIRST_ANSWER` plus the place of its answer."""
OUTCOMES = ("deferred", "rejected", "invalid", "decided")


class Answer(NamedTuple):
    frame: Frame
    element: int

    @property
    def precise(self) -> bool:
        return self.element in self.frame.class_of

    @property
    def terms(self) -> tuple[tuple[int, ...], ...]:
        """The same on whichever model it was given."""
        return tuple(self.frame.terms(self.element))

    def __str__(self) -> str:
        return _text(self.frame, self.element)


_text = lru_cache(maxsize=1 << 14)(Frame.text)


class Note(NamedTuple):
    """A step's word on some of the rows that it saw. A later note replaces an earlier one."""

    rows: Rows
    some: Ints | None
    reason: Reason
    score: Floats | None = None


@dataclass(eq=False, repr=False)
class Decisions:
    """The decisions on a batch of rows. `to_frame()` gives them as a table, with their reasons."""

    classes: tuple[str, ...]
    fates: Ints
    answers: list[Answer]
    notes: list[Note]
    first_row: int = 0

    def __len__(self) -> int:
        return len(self.fates)

    def __repr__(self) -> str:
        counts = np.bincount(np.minimum(self.fates, FIRST_ANSWER), minlength=4)
        found = ", ".join(f"{counts[fate]:,} {OUTCOMES[fate]}" for fate in (3, 1, 0, 2) if counts[fate])
        return f"<Decisions: {found or 'no rows'}>"

    def _repr_html_(self) -> str:
        return self.to_frame()._repr_html_()

    @property
    def outcome(self) -> NDArray[np.str_]:
        """`decided`, `rejected`, `deferred` or `invalid`."""
        return np.array(OUTCOMES)[np.minimum(self.fates, FIRST_ANSWER)]

    @property
    def decision(self) -> NDArray[Any]:
        """The answer as text, or None."""
        return np.array(self._given_texts(), object)[self.fates]

    @property
    def sets(self) -> Bools:
        """Rows × classes: the classes that each answer names."""
        named = np.zeros((FIRST_ANSWER + len(self.answers), len(self.classes)), bool)
        for line, answer in zip(named[FIRST_ANSWER:], self.answers, strict=True):
            line[answer.frame.members(answer.element)] = True
        return named.take(self.fates, axis=0)

    @cached_property
    def texts(self) -> list[str | None]:
        """The answer that goes with each fate."""
        return [*[None] * FIRST_ANSWER, *map(str, self.answers)]

    @property
    def score(self) -> Floats:
        """What the step that answered made of its answer; NaN where there is none."""
        score = np.full(len(self), np.nan)
        for note in dropwhile(lambda note: note.score is None, self.notes):
            values = np.nan if note.score is None else note.score if note.some is None else note.score[note.some]
            score[self._rows_of(note)] = values
        score[np.flatnonzero(self.fates < FIRST_ANSWER)] = np.nan
        return score

    def to_frame(self) -> pl.DataFrame:
        """The columns `row`, `outcome`, `decision`, `score` and `reason`, as a polars table."""
        import polars as pl

        return pl.DataFrame(
            {
                "row": np.arange(self.first_row, self.first_row + len(self)),
                "outcome": lookup(OUTCOMES, np.minimum(self.fates, FIRST_ANSWER)),
                "decision": lookup(self._given_texts(), self.fates),
                "score": pl.Series(self.score, nan_to_null=True),
                "reason": self._reasons(),
            }
        )

    def _given_texts(self) -> list[str | None]:
        """`texts`, less those that no row has: a step may list thousands of candidates."""
        texts: list[str | None] = [None] * (FIRST_ANSWER + len(self.answers))
        for fate in range(len(texts)) if len(self) > 8 * len(texts) else set(self.fates.tolist()):
            texts[fate] = str(self.answers[fate - FIRST_ANSWER]) if fate >= FIRST_ANSWER else None
        return texts

    def _rows_of(self, note: Note) -> Rows:
        return note.rows if note.some is None else note.some if isinstance(note.rows, slice) else note.rows[note.some]

    def _reasons(self) -> pl.Series:
        """Each reason is written only for the rows on which it was the last word."""
        import polars as pl

        texts, places, count = [pl.Series(["no step answered"])], np.zeros(len(self), np.uint32), 1
        for note in reversed(self.notes):
            if count > 1:
                unspoken = places[self._rows_of(note)] == 0
                note = note._replace(some=np.flatnonzero(unspoken) if note.some is None else note.some[unspoken])
            if not (spoken := len(places[note.rows]) if note.some is None else len(note.some)):
                continue
            if isinstance(note.reason, str):
                texts.append(pl.Series([note.reason]))
            else:
                texts.append(note.reason(np.arange(spoken) if note.some is None else note.some))
            places[self._rows_of(note)] = np.arange(count, count := count + len(texts[-1]), dtype=np.uint32)
        return pl.concat(texts, rechunk=True)[places]
