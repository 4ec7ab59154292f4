"""What a way of applying a model must do, and what it may be told."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar

import polars as pl

from demur.cluster import Cluster
from demur.policy.decisions import Decisions
from demur.shipping.fitted import Fitted
from demur_dsl.errors import InputError

_LONGEST = 1_000_000

Progress = Callable[[int], None]
"""Is told how many rows are done."""


@dataclass(frozen=True)
class Options:
    step: int | None = None
    """The pixels from one tile or window to the next, in place of the model's own."""
    map: Path | None = None
    """The folder that pictures of the decisions go to."""
    sheet: str | None = None
    encoding: str | None = None


class Way(ABC):
    takes: ClassVar[str]
    """What the model decides on, for messages."""
    heeds: ClassVar[tuple[str, ...]] = ()
    """The options that mean something to it."""

    def __init__(self, fitted: Fitted, options: Options) -> None:
        self.fitted, self.options = fitted, options
        for name in (field.name for field in fields(options)):
            if getattr(options, name) is not None and name not in self.heeds:
                raise InputError(f"`{name}` has no effect on a model of {self.takes}; leave it out")
        if options.step is not None and not (isinstance(options.step, Integral) and 1 <= options.step <= _LONGEST):
            raise InputError(
                f"`step` is a whole number of pixels, from 1 to {_LONGEST:,}, and this is {options.step!r}"
            )

    @abstractmethod
    def apply(self, given: Any) -> Decisions:
        """For Python, all at once."""

    @abstractmethod
    def frames(self, paths: Sequence[str], cluster: Cluster | None) -> Iterator[pl.DataFrame]:
        """The decisions a batch at a time, however their rows are numbered."""

    def stream(
        self, paths: Sequence[str], progress: Progress, cluster: Cluster | None = None
    ) -> Iterator[pl.DataFrame]:
        """For the command line, in bounded memory."""
        done = 0
        for frame in self.frames(paths, cluster):
            yield frame.replace_column(0, pl.int_range(done, done := done + len(frame), eager=True).alias("row"))
            progress(done)
