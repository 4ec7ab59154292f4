"""Puts a parse failure in the language's words, with the fix for the usual slips."""

import re

from lark import UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.source import Span

_WORDS = {
    "ATOM": "a name or a value",
    "_THEN": "`then`",
    "_WITH": "`with`",
    "EQUAL": "`=`",
    "COMMA": "`,`",
    "COLON": "`:`",
    "RPAR": "`)`",
    "RSQB": "`]`",
    "RBRACE": "`}`",
}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def explain(error: UnexpectedInput, statement: Span) -> Diagnostic:
    assert isinstance(error, UnexpectedCharacters | UnexpectedToken)
    code = re.sub(r'"[^"\n]*"|#.*', lambda m: m[0] if m[0][0] == '"' else " " * len(m[0]), statement.text).rstrip()
    if isinstance(error, UnexpectedCharacters):
        start, found, expected = error.pos_in_stream or 0, error.char, set()
    elif error.token.type == "$END":
        start, found, expected = len(code), "", error.accepts
    else:
        start, found, expected = error.token.start_pos or 0, str(error.token), error.accepts
    span = Span(statement.source, statement.start + start, statement.start + start + len(found))
    if found and found in "\"'“„‘":
        return Diagnostic(Code.SYNTAX, "this quote is never closed", span, "end the text on its line with a quote")
    choices = [word for terminal, word in _WORDS.items() if terminal in expected]
    if not choices and "LPAR" in expected:
        choices = ["`(`"]
    hint = _usual_slip(code[:start].rstrip(), found, code[start + len(found) :])
    message = f"`{found}` cannot stand here" if found else "the statement stops early"
    return Diagnostic(Code.SYNTAX, message, span, hint or (f"expected {' or '.join(choices)}" if choices else ""))


def _usual_slip(before: str, found: str, after: str) -> str | None:
    step = re.split(r"\bthen\b", before, flags=re.IGNORECASE)[-1]
    last = re.split(r"[\s,]", before)[-1]
    has_options = re.search(r"\bwith\b", step, re.IGNORECASE)
    unclosed = [opener for opener, closer in _CLOSERS.items() if before.count(opener) > before.count(closer)]
    if last.casefold() == "then" and (not found or found.casefold() == "then"):
        return "a step must follow `then`, as in `then argmax betP`"
    if not found and last.casefold() == "with":
        return "an option must follow `with`, as in `with r=0.5`"
    if not found and unclosed:
        return f"close the `{unclosed[-1]}` with `{_CLOSERS[unclosed[-1]]}`"
    if re.fullmatch(r"(?i)(policy|param)\s+[^\s=]+", before):
        return f"write `=` after the name: `{before} = ...`"
    if found == "=" and not has_options:
        if last.casefold() in {"by", "over", "using", "below", "above", "at", "for"}:
            return f"`{last}` takes its value with no `=`"
        if last.casefold() in {"reject", "undominated", "trisect"}:
            return f"write `by` in place of `=`: `{last} by {after.split()[0] if after.split() else 'bel'}`"
        if re.match(r"(?i)policy\s[^=]*$", before):
            return 'a name is one word; put quotes around a longer one: `policy "my name" = ...`'
        return f"options follow `with`: `with {last}=...`"
    if found in {"<", "<=", "≤", ">", ">=", "≥"}:
        return f"write `{'below' if found[0] in '<≤' else 'above'}` in place of `{found}`"
    if found in {"..", ":"} and re.match(r"[/\\]", after):
        return "put quotes around a path"
    if found == ";":
        return "a statement ends with its line, and `then` joins steps"
    if has_options and re.search(r"\d,$", before) and found[:1] in {"", ","} | set("0123456789"):
        return "expected another option after the comma"
    if has_options and re.search(r"\d,\d+%?$", before):
        return "write a decimal point in place of the comma"
    if has_options and found.casefold() in {"using", "over", "by", "below", "above"}:
        return f"`{found} ...` goes before `with`"
    if has_options and found[:1].isalpha() and not unclosed:
        return f"put `,` before `{found}` if it is an option, or `then` if it starts a step"
    if re.search(r"(?i)\S\s+when\s+\w+\s*\(\s*\w*$", step) and ")" not in step:
        return "write `then` before `when`"
    if re.search(r"(?i)\bwhen\s+\w+$", step):
        return "a branch stands in brackets: `when imprecise (defer)`"
    if re.search(r"(?i)\beach(\s+\S+)?$", before):
        return "write `each [0.3, 0.5]` or `each 0..1 step 0.1`"
    return None
