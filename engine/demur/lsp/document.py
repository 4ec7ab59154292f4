"""An editor's text, and the way between its positions and ours."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path
from pygls.workspace import PositionCodec

from demur_dsl.errors import DemurError
from demur_dsl.highlight import Token, tokens
from demur_dsl.source import MAX_CHARACTERS, Source, Span


class Document:
    def __init__(self, uri: str, text: str, codec: PositionCodec) -> None:
        self.uri, self.text, self.codec = uri, text, codec
        self.path = Path(to_fs_path(uri) or "untitled.policy")
        self._starts = [0, *(each.end() for each in re.finditer(r"\r\n?|\n", text))]

    @cached_property
    def source(self) -> Source:
        return Source.of(self.text, str(self.path))

    @cached_property
    def tokens(self) -> list[Token]:
        return list(tokens(self.text[:MAX_CHARACTERS]))

    def offset(self, position: types.Position) -> int:
        if position.line >= len(self._starts):
            return len(self.text)
        start, end = [*self._starts, len(self.text)][position.line : position.line + 2]
        units = accumulate(map(self.codec.client_num_units, self.text[start:end].rstrip("\r\n")))
        return start + bisect_right(list(units), position.character)

    def position(self, offset: int) -> types.Position:
        line = bisect_right(self._starts, offset) - 1
        return types.Position(line, self.codec.client_num_units(self.text[self._starts[line] : offset]))

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def range_of(self, span: Span) -> types.Range:
        return self.range(self._as_typed(span), self._as_typed(span.after))

    def token_at(self, position: types.Position) -> Token | None:
        """The word under the cursor, or just before it."""
        at = self.offset(position)
        return next((each for each in self.tokens if each.start <= at <= each.end and each.kind != "mark"), None)

    def definitions(self, seen: set[Path] | None = None) -> Iterator[tuple["Document", Token]]:
        """Of this text, and of the files that it uses."""
        seen = set() if seen is None else seen
        yield from ((self, token) for token in self.tokens if token.kind == "definition")
        for token in (each for each in self.tokens if each.statement == "use" and each.kind in {"string", "name"}):
            if (used := self.used(token)) and used.path.resolve() not in seen:
                seen.add(used.path.resolve())
                yield from used.definitions(seen)

    def used(self, token: Token) -> "Document | None":
        """The file that a `use` names, if it can be read."""
        path = self.path.parent / token.name
        try:
            text = Source.read(path).text if path.is_file() else None
        except (DemurError, OSError):
            return None
        return None if text is None else Document(from_fs_path(str(path.resolve())) or "", text, self.codec)

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.splitlines(keepends=True) or [""]

    def _as_typed(self, span: Span) -> int:
        """A `Source` has no BOM, one kind of line end and composed accents, so its offsets are not the editor's."""
        number = min(span.line, len(self._lines)) - 1
        line = self._lines[number].rstrip("\r\n")

        def length(end: int) -> int:
            return len(unicodedata.normalize("NFC", line[:end]).removeprefix("" if number else "\ufeff"))

        return sum(map(len, self._lines[:number])) + bisect_right(range(len(line) + 1), span.column - 1, key=length) - 1
