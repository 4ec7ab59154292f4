"""`use "common.policy"`: the statements of other files, read as if they stood here."""

import os
from dataclasses import replace
from pathlib import Path

from demur_dsl.advice import respell
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError, fault
from demur_dsl.errors import InputError
from demur_dsl.source import MAX_CHARACTERS, Source, Span
from demur_dsl.syntax.parser import parse_file
from demur_dsl.syntax.tree import Atom, Statement

MAX_FILES = 100


class Files:
    """A file and all that it uses, each read once. `own_folders` starts a file's paths at the folder that it is in."""

    def __init__(self, main: Source, own_folders: bool) -> None:
        self.statements: list[Statement] = []
        self.diagnostics: list[Diagnostic] = []
        self.used: dict[str, Source] = {}
        """By their paths from the main file's folder."""
        self.complete = True
        """Whether every `use` found its file."""
        self._root, self._own_folders = os.path.realpath(Path(main.name).parent), own_folders
        self._characters = len(main.text)
        self._take(main, (self._key(Path(main.name)),))

    def _key(self, path: Path) -> str:
        return Path(os.path.relpath(os.path.realpath(path), self._root)).as_posix()

    def _take(self, source: Source, trail: tuple[str, ...]) -> None:
        statements, faults = parse_file(source)
        self.diagnostics += faults
        for statement in statements:
            if statement.keyword.word != "use":
                self.statements.append(statement)
                continue
            try:
                self._use(statement, trail)
            except PolicyError as error:
                self.diagnostics += error.diagnostics
                self.complete = False

    def _use(self, statement: Statement, trail: tuple[str, ...]) -> None:
        if statement.faults:
            raise PolicyError(*statement.faults)
        if len(statement.items) != 1 or not isinstance(name := statement.items[0], Atom):
            raise fault(Code.SYNTAX, "`use` takes one file", statement.span, 'write `use "common.policy"`')
        path = Path(name.span.source.name).parent / name.text
        if not os.path.isfile(path):
            raise _no_file(path, name)
        if (key := self._key(path)) in trail:
            cycle = " → ".join([*trail[trail.index(key) :], key])
            raise fault(Code.CYCLE, f"a file uses itself: {cycle}", name.span, "move what they share to another file")
        if key not in self.used:
            folder = os.path.dirname(key) if self._own_folders else ""
            self.used[key] = replace(self._read(path, name.span), folder=folder)
            self._take(self.used[key], (*trail, key))

    def _read(self, path: Path, span: Span) -> Source:
        if path.suffix != ".policy":
            raise fault(Code.UNREADABLE, "only a `.policy` file can be used", span, "data is read by `data table ...`")
        try:
            source = Source.read(path)
        except InputError as error:
            raise fault(Code.UNREADABLE, str(error), span) from None
        self._characters += len(source.text)
        if self._characters > MAX_CHARACTERS or len(self.used) >= MAX_FILES:
            message = f"a policy uses at most {MAX_FILES} files, and they hold at most {MAX_CHARACTERS:,} characters"
            raise fault(Code.TOO_LARGE, message, span)
        return source


def _no_file(path: Path, name: Atom) -> PolicyError:
    neighbours = path.parent.glob("*.policy") if os.path.isdir(path.parent) else ()
    others = (each for each in neighbours if each != Path(name.span.source.name))
    known = sorted(Path(name.text).with_name(each.name).as_posix() for each in others) if Path(name.text).name else []
    advice = respell(name.text, known, name.span) if known else ("the path starts at the folder of this file",)
    return fault(Code.UNREADABLE, f"there is no file {path}", name.span, *advice)
