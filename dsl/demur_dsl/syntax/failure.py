"""Where parsing stopped, among the tokens of its statement."""

from dataclasses import dataclass
from itertools import takewhile

from demur_dsl.source import Edit, Span
from demur_dsl.syntax.lexer import Token


@dataclass(frozen=True)
class Failure:
    before: list[Token]
    found: Token
    after: list[Token]
    """Ends with an empty token, as `found` is at the end of the statement."""
    expected: set[str]

    @property
    def last(self) -> Token:
        return self.before[-1]

    @property
    def options(self) -> Token | None:
        """The `with` of the step that failed."""
        step = takewhile(lambda token: token.kind not in {"_THEN", "_WHEN"}, reversed(self.before))
        return next((token for token in step if token.kind == "_WITH"), None)

    def replacing(self, text: str, first: int = 0) -> Edit:
        """Replaces what was found, the `first` tokens before it, and the spaces around them."""
        start = self.before[max(-1 - first, -len(self.before))].span.end
        return Span(self.found.span.source, start, self.after[0].span.start).becomes(text)
