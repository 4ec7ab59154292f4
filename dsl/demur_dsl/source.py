"""Policy text, and places in it."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import webencodings

from demur_dsl.errors import InputError

MAX_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Source:
    name: str
    text: str = field(repr=False)
    folder: str = ""
    """Where its paths start, seen from the main file: a used file may lie in another folder."""

    @staticmethod
    def of(text: str, name: str = "<policy>") -> Source:
        if len(text) > MAX_CHARACTERS:
            raise _too_long(name)
        return Source(name, "\n".join(unicodedata.normalize("NFC", text).removeprefix("\ufeff").splitlines()))

    @staticmethod
    def decode(content: bytes, name: str) -> Source:
        try:
            # A byte order mark, of UTF-8 or UTF-16, overrules the default.
            return Source.of(webencodings.decode(content, "utf-8", errors="strict")[0], name)
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise InputError(f"{name}:{line}: this is not UTF-8 text; save the file as UTF-8") from None

    @staticmethod
    def read(path: Path) -> Source:
        return Source.decode(read_bytes(path), str(path))


def read_bytes(path: Path | None) -> bytes:
    """Of a file or of standard input, and no more than a policy could hold."""
    try:
        with path.open("rb") if path else nullcontext(sys.stdin.buffer) as file:
            content = file.read(4 * MAX_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(content) > 4 * MAX_CHARACTERS:
        raise _too_long(str(path or "<stdin>"))
    return content


def _too_long(name: str) -> InputError:
    return InputError(f"{name}: a policy holds at most {MAX_CHARACTERS:,} characters, and this one has more")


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

    @property
    def before(self) -> Span:
        return Span(self.source, self.start, self.start)

    def becomes(self, text: str) -> Edit:
        return Edit(self, text)

    def through(self, last: Span) -> Span:
        return Span(self.source, self.start, last.end)

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"


class Edit(NamedTuple):
    span: Span
    text: str


def edited(text: str, edits: Iterable[Edit]) -> str:
    """The text after some edits that do not overlap."""
    for span, replacement in sorted(edits, key=lambda edit: (edit.span.start, edit.span.end), reverse=True):
        text = text[: span.start] + replacement + text[span.end :]
    return text
