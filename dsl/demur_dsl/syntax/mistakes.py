"""Puts a parse failure in the language's words."""

from collections.abc import Collection

from demur_dsl.diagnostics import Code, Diagnostic, PolicyError, fault
from demur_dsl.errors import closest, suggest
from demur_dsl.operators.base import operators
from demur_dsl.source import Span
from demur_dsl.syntax.failure import Failure
from demur_dsl.syntax.lexer import Token
from demur_dsl.syntax.slips import usual_slip
from demur_dsl.syntax.tree import Atom

_WORDS = {
    "ATOM": "a name or a value",
    "_THEN": "`then`",
    "_WITH": "`with`",
    "EQUAL": "`=`",
    "COMMA": "`,`",
    "COLON": "`:`",
    "_DOTS": "`..`",
    "RPAR": "`)`",
    "RSQB": "`]`",
    "RBRACE": "`}`",
}
CONTINUATIONS = {"then", "with", "when", "using", "over", "subject", ")"}
_SYNONYMS = {
    "import": "use",
    "include": "use",
    "let": "param",
    "dataset": "data",
    "test": "expect",
    "model": "evidence",
}


def explain(tokens: list[Token], place: int, expected: set[str], statement: Span) -> Diagnostic:
    """The grammar could not take the token at `place`, or the end of the statement."""
    end = Token("END", "", tokens[-1].span.after if tokens else statement.before)
    found = [*tokens, end][place]
    if found.kind == "OTHER" and found.text in "\"'“„‘":
        return Diagnostic(
            Code.SYNTAX, "this quote is never closed", found.span, "end the text on its line with a quote"
        )
    message = f"`{found.text}` cannot stand here" if found.text else "the statement stops early"
    if place and (slip := usual_slip(Failure(tokens[:place], found, [*tokens[place + 1 :], end], expected))):
        return Diagnostic(Code.SYNTAX, message, found.span, slip[0], slip[1:])
    choices = [word for terminal, word in _WORDS.items() if terminal in expected] or ["`(`"]
    return Diagnostic(Code.SYNTAX, message, found.span, f"expected {' or '.join(choices)}")


def meant_statement(word: Atom, known: Collection[str]) -> str | None:
    return _SYNONYMS.get(word.word) or closest(word.text, known)


def not_a_statement(word: Atom, statement: Span, known: Collection[str]) -> PolicyError:
    meant = meant_statement(word, known)
    hint, fix = (f"did you mean `{meant}`?", [word.span.becomes(meant)]) if meant else (suggest(word.text, known), [])
    if word.word in CONTINUATIONS:
        hint, fix = "indent this line to continue the statement above it", [word.span.before.becomes("    ")]
    elif word.text == "//":
        hint, fix = "a comment starts with `#`", [word.span.becomes("#")]
    elif word.word in operators("policy"):
        hint, fix = f"steps belong to a policy: `policy NAME = {word.text} ...`", []
    elif not meant and statement.text[len(word.text) :].lstrip().startswith("="):
        hint = f"say what it is: `policy {word.text} = ...` or `param {word.text} = ...`"
    return fault(Code.UNKNOWN_STATEMENT, f"a statement cannot start with `{word.text}`", word.span, hint, *fix)
