"""Takes a clause's items in order. A fault shows the clause's form, or the word that was meant."""

from demur_dsl.advice import Advice
from demur_dsl.diagnostics import Code, PolicyError, fault
from demur_dsl.errors import closest
from demur_dsl.syntax.tree import Mark, Statement, Syntax, is_mark, is_word, keyword

_STAND_INS = {
    ",": ("and",),
    "<=": ("<", "below"),
    ">=": (">", "above"),
    "is": ("=",),
    "given": ("with", "on"),
    "subject to": ("where", "with"),
}


class Cursor:
    def __init__(self, statement: Statement, form: str) -> None:
        self.items, self.statement, self.form = list(statement.items), statement, form
        self._taken = statement.keyword.span

    def value(self, wanted: str) -> Syntax:
        if not self.items or isinstance(self.items[0], Mark):
            raise self._fault(wanted)
        self._taken = self.items[0].span
        return self.items.pop(0)

    def skip(self, *phrases: str) -> str:
        """Takes the next items if they are one of these marks or runs of words."""
        for phrase in phrases:
            words = phrase.split()
            pairs = list(zip(self.items, words, strict=False))
            if len(pairs) == len(words) and all(is_word(item, word) or is_mark(item, word) for item, word in pairs):
                del self.items[: len(words)]
                return phrase
        return ""

    def need(self, *phrases: str) -> str:
        if taken := self.skip(*phrases):
            return taken
        raise self._fault(" or ".join(f"`{phrase}`" for phrase in phrases), self._advice(phrases))

    def more(self, *separators: str) -> bool:
        """Whether a list goes on. It may end with a separator."""
        return bool(self.items and self.need(*separators) and self.items)

    def end(self) -> None:
        if self.items:
            raise self._fault("the end of the statement")

    def _fault(self, wanted: str, advice: Advice | None = None) -> PolicyError:
        span = self.items[0].span if self.items else self.statement.span.after
        found = f"not `{span.text}`" if self.items else "but the statement stops"
        return fault(Code.SYNTAX, f"expected {wanted}, {found}", span, *(advice or (self.form,)))

    def _advice(self, phrases: tuple[str, ...]) -> Advice | None:
        if not self.items:
            return None
        span = self.items[0].span
        stand_in = next((phrase for phrase in phrases if keyword(span.text) in _STAND_INS.get(phrase, ())), None)
        if meant := stand_in or closest(span.text, phrases):
            if meant == ",":
                return "did you mean `,`?", self._taken.after.through(span).becomes(",")
            whole = " " in meant and len(self.items) > 1 and is_word(self.items[1], meant.split()[1])
            return f"did you mean `{meant}`?", (span.through(self.items[1].span) if whole else span).becomes(meant)
        if phrases in {("to",), ("given",), ("is",)}:
            return self.form, span.before.becomes(f"{phrases[0]} ")
        return None
