"""What the server says of a word, as Markdown."""

import inspect

from demur.explain.steps import CONDITIONS
from demur.explain.words import DEFINITIONS
from demur_dsl.binding.calls import annotation
from demur_dsl.binding.values import describe
from demur_dsl.highlight import Token
from demur_dsl.metrics import METRICS
from demur_dsl.operators.base import ARGUMENT, OPTION, Operator
from demur_dsl.syntax.tree import keyword

STATEMENT_HELP = {
    "use": 'Takes in the declarations of another file: `use "common.policy"`.',
    "data": 'Where rows come from: `data table "rows.csv" with label=class`.',
    "classes": "The classes to decide among, in order: `classes sand, rock=[Rock, Cobble]`.",
    "unknown": "Labels that are never trained on. The right answer for them is rejection.",
    "overlap": "Which classes can occur together: `any`, `none`, `at most 2` or `only A&B, B&C`.",
    "features": 'A named view of each row: `features shape = columns "mor_*" with cost=6`.',
    "evidence": "What turns features into a mass function: `evidence near = knn with k=7`.",
    "policy": "What turns masses into a decision: `policy safe = reject by bel then argmax betP`.",
    "tune": "The goal for a policy's `auto` values: `tune safe to maximise accuracy subject to risk <= 2%`.",
    "scan": "How whole images are searched for boxes: `scan pyramid for face with window=19`.",
    "study": "How rows are split into training and test rows: `study folds 5`.",
    "param": "A value that `--set` can override: `param r = 0.7`.",
    "expect": "A test for `demur test`: `expect safe given {A: 0.8, Θ: 0.2} is A`.",
}
WORDS = {
    "then": "Passes on the rows that this step did not settle.",
    "with": "Starts the options, which commas separate.",
    "when": "Sends the rows that meet a condition through the steps in brackets.",
    "each": "Makes one policy for each value: `each [0.3, 0.5]` or `each 0..1 step 0.1`.",
    "auto": "Tuned on held-out training rows, for the policy's `tune` goal.",
    "theta": "The set of all the classes. Mass on it is ignorance.",
    "2^theta": "The classes and their unions, such as `A|B`: A or B.",
    "d^theta": "The classes, their unions, and intersections such as `A&B`: both A and B.",
    **{keyword(measure): words for measure, words in DEFINITIONS.items()},
    **{condition: f"Takes the {words}." for condition, words in CONDITIONS.items()},
}


def of_operator(model: type[Operator]) -> str:
    fields = [f"- {of_field(model, name)}" for name in model.places()]
    return "\n".join([f"**{model.model_fields['op'].default}**", "", inspect.getdoc(model) or "", "", *fields])


def of_field(model: type[Operator], name: str) -> str:
    field, place = model.model_fields[name], model.places()[name]
    form = {ARGUMENT: name.upper(), OPTION: f"{name}="}.get(place, place if place.isalpha() else name)
    default = "" if field.is_required() or field.default in (None, ()) else f" By default `{field.default}`."
    return f"`{form}`: {field.description}. Takes {describe(annotation(model, name))}.{default}"


def of_token(token: Token) -> str:
    word = "" if token.kind in {"string", "comment"} else keyword(token.text)
    if token.place == "statement":
        return STATEMENT_HELP.get(word, "")
    if token.kind == "operator" and token.model:
        return of_operator(token.model)
    if token.statement == "tune" and word in METRICS:
        return f"`{word}`: {METRICS[word].meaning}"
    general = WORDS.get(word, "") if token.kind in {"keyword", "constant"} or word == "theta" else ""
    is_field = token.model and token.field and token.kind != "comment"
    return "\n\n".join(filter(None, [general, of_field(token.model, token.field) if token.model and is_field else ""]))
