"""Policy text, and places in it."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from demur_dsl.errors import InputError

MAX_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Source:
    name: str
    text: str = field(repr=False)

    @staticmethod
    def of(text: str, name: str = "<policy>") -> Source:
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"{name}: a policy holds at most {MAX_CHARACTERS:,} characters, and this one has more")
        return Source(name, "\n".join(unicodedata.normalize("NFC", text).removeprefix("\ufeff").splitlines()))

    @staticmethod
    def read(path: Path) -> Source:
        try:
            with path.open(encoding="utf-8") as file:
                text = file.read(MAX_CHARACTERS + 1)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InputError(f"{path}:{line}: this is not UTF-8 text; save the file as UTF-8") from None
        return Source.of(text, str(path))


@dataclass(frozen=True)
class Span:
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def after(self) -> Span:
        """The empty place where something is missing."""
        return Span(self.source, self.end, self.end)

    def through(self, last: Span) -> Span:
        return Span(self.source, self.start, last.end)

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"
