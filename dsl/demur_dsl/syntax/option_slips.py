"""The usual slips around `with` and its options."""

from demur_dsl.advice import Advice
from demur_dsl.operators.base import operators
from demur_dsl.syntax.failure import Failure
from demur_dsl.syntax.lexer import WORDS

_PREPOSITIONS = {"by", "over", "using", "below", "above", "at", "for"}


def option_slip(at: Failure) -> Advice | None:
    found, last, options = at.found, at.last, at.options
    if not options:
        return _without_with(at) if found.kind == "EQUAL" and len(at.before) > 1 else None
    if last.kind == "COMMA" and (found.kind == "END" or found.word == "then"):
        return "expected another option after the comma", last.span.becomes("")
    if at.before[-2].kind == "COMMA" and last.text[0].isdigit() and at.before[-3].text[-1].isdigit():
        return "write a decimal point in place of the comma", at.before[-2].span.through(last.span.before).becomes(".")
    if found.kind == "COLON":
        return "write `=` in place of `:`", at.replacing("=")
    if found.word in _PREPOSITIONS and at.after[0].kind in WORDS:
        phrase = found.span.through(at.after[0].span)
        moved = options.span.before.becomes(f"{phrase.text} "), last.span.after.through(phrase).becomes("")
        return f"`{phrase.text}` goes before `with`", *moved
    if found.word == "to":
        return "write `..` between the bounds of a range", at.replacing("..")
    if found.word == "and" and at.after[0].word in operators("policy"):
        return "`then` joins steps", found.span.becomes("then")
    if found.word in {"and", "with", ";"}:
        return "commas separate options", at.replacing(", ")
    if found.word in operators("policy"):
        return f"write `then` before `{found.text}`", found.span.before.becomes("then ")
    if found.kind == "ATOM" and at.after[0].kind in {"EQUAL", *WORDS}:
        if at.after[0].kind == "EQUAL":
            return f"put `,` before `{found.text}`", last.span.after.becomes(",")
        return (f"put `,` before `{found.text}` if it is an option; a value with spaces needs quotes",)
    if found.kind == "ATOM":
        return ("a value with spaces needs quotes",)
    return (f"give `{last.text}` a value, as in `r=0.5`",) if "EQUAL" in at.expected else None


def _without_with(at: Failure) -> Advice:
    name, previous = at.last, at.before[-2]
    if name.word in _PREPOSITIONS:
        return f"`{name.text}` takes its value with no `=`", at.replacing(" ")
    if name.word in {"reject", "undominated", "trisect"}:
        return f"write `by` in place of `=`: `{name.text} by {at.after[0].text or 'bel'}`", at.replacing(" by ")
    slip = previous.kind == "COMMA" or previous.word in {"where", "and", "wiht", "whit", "wih", "width", "wth"}
    edit = (
        previous.span.becomes(" with" if previous.kind == "COMMA" else "with")
        if slip
        else name.span.before.becomes("with ")
    )
    return f"options follow `with`: `with {name.text}=...`", edit
