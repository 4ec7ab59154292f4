"""What to say of a word that a step has no place for."""

from pathlib import PurePath

from demur_dsl.advice import Advice, respell
from demur_dsl.binding.values import choices
from demur_dsl.diagnostics import Code, Diagnostic, PolicyError, fault
from demur_dsl.errors import closest, listing
from demur_dsl.operators.base import OPTION, Operator, operators
from demur_dsl.syntax.tree import Atom, Call, Mark, Syntax, is_word, keyword

_SYNONYMS = {"max": "argmax", "abstain": "reject", "csv": "table", "cv": "folds", "kfold": "folds", "svc": "svm"}
_CONJUNCTIONS = {"and", "else", "→"}


def unknown_operator(call: Call, kind: str) -> PolicyError:
    word, known = call.operator, operators(kind)
    advice = respell(word.text, known, word.span)
    if _SYNONYMS.get(word.word) in known:
        advice = f"write `{_SYNONYMS[word.word]}`", word.span.becomes(_SYNONYMS[word.word])
    elif kind == "data" and PurePath(word.word).suffix in {".csv", ".tsv", ".arff"}:
        advice = f'write `table "{word.text}"`', word.span.becomes(f'table "{word.text}"')
    elif kind == "policy" and word.word in {"bel", "pl", "betp", "dsmp"}:
        advice = f"write `argmax {word.text}`", word.span.before.becomes("argmax ")
    elif kind == "evidence" and word.text.endswith("Classifier"):
        advice = f"write `classifier {word.text}`", word.span.before.becomes("classifier ")
    elif word.word == "when":
        advice = ("write `when boundary (...)`, `when negative (...)` or `when imprecise (...)`",)
    elif call.items and is_word(call.items[0], *known) and _is_first(word):
        advice = f"write `=` after the name: `{kind} {word.text} = ...`", word.span.after.becomes(" =")
    noun = "a step" if kind == "policy" else f"a kind of {kind}"
    return fault(Code.UNKNOWN_OPERATOR, f"`{word.text}` is not {noun}", word.span, *advice)


def _is_first(word: Atom) -> bool:
    """Only the statement's keyword stands before it."""
    span = word.span
    return len(span.source.text[span.start - span.column + 1 : span.start].split()) == 1


def unknown_option(word: Atom, value: Syntax, call: Call, model: type[Operator]) -> Diagnostic:
    options = [name for name, place in model.places().items() if place == OPTION]
    advice = respell(word.text, options, word.span) if options else ("it takes none",)
    if word.word in model.places().values():
        advice = (f"write `{word.text} {value.span.text}` before `with`",)
    elif word.word in operators(model.kind):
        place = [name for name, _ in call.options].index(word)
        gap = call.options[place - 1][1].span.after.through(word.span.before)
        advice = f"write `then` before `{word.text}`, with no comma", *([gap.becomes(" then ")] if place else [])
    message = f"`{call.operator.text}` has no option `{word.text}`"
    return Diagnostic(Code.UNKNOWN_OPTION, message, word.span, advice[0], advice[1:])


def stray(item: Syntax, rest: list[Syntax], call: Call, model: type[Operator]) -> PolicyError:
    follower = rest[0] if rest else None
    advice = _comma(item, follower, model) if isinstance(item, Mark) else _word(item, follower, call, model)
    return fault(Code.MISPLACED, f"`{item.span.text}` cannot stand here in `{call.operator.text}`", item.span, *advice)


def _comma(comma: Mark, follower: Syntax | None, model: type[Operator]) -> Advice:
    if follower and follower.span.text[:1].isdigit() and follower.span.start == comma.span.end:
        return "write a decimal point in place of the comma", comma.span.becomes(".")
    if follower and is_word(follower, *operators(model.kind)):
        return "`then` joins steps", comma.span.through(follower.span.before).becomes(" then ")
    if follower and model.places().get(keyword(follower.span.text)) == OPTION:
        return "options follow `with`", comma.span.through(follower.span.before).becomes(" with ")
    return "remove the comma", comma.span.becomes("" if not follower or follower.span.start > comma.span.end else " ")


def _word(item: Syntax, follower: Syntax | None, call: Call, model: type[Operator]) -> Advice:
    span, places, steps = item.span, model.places(), operators(model.kind)
    word, words = keyword(span.text), [place for place in places.values() if place.isalpha()]
    if word == "then":
        return "a step must follow `then`, as in `then argmax betP`", span.becomes("")
    if word == "with":
        return "an option must follow `with`, as in `with r=0.5`", span.becomes("")
    if word in steps:
        return f"write `then` before `{span.text}`", span.before.becomes("then ")
    if word in _CONJUNCTIONS and is_word(follower, *steps):
        return "`then` joins steps", span.becomes("then")
    if places.get(word) == OPTION:
        return f"options follow `with`: `with {span.text} ...`", span.before.becomes("with ")
    if word in {"2^theta", "d^theta"} and "over" in words:
        return f"write `over {span.text}`", span.before.becomes("over ")
    by = model.model_fields.get("by")
    if by and item is call.items[0] and word in map(keyword, choices(by.annotation)):
        return f"write `{call.operator.text} by {span.text}`", span.before.becomes("by ")
    if match := closest(span.text, [*words, "then", "with"]):
        return f"did you mean `{match}`?", span.becomes(match)
    return (f"expected {listing([*words, 'with', 'then'])}; a name with spaces needs quotes",)
