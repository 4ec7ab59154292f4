"""Writes a commented study that suits a surveyed table."""

import re
from collections.abc import Iterable, Iterator
from textwrap import wrap

from demur.explain.words import some
from demur.report.wording import printable
from demur.starter.survey import Survey
from demur_dsl.formatter import format_source
from demur_dsl.frame import quote
from demur_dsl.source import Source

_MANY_ROWS, _FEW_ROWS, _MOST_FOR_SVM, _MOST_LISTED = 10_000, 300, 30_000, 50
_MANY_CELLS = 1_000_000
_PLAIN_NAME = re.compile(r"(?!(?i:then|with|when|each|step|rejected|deferred)$)\w+")


def write_study(survey: Survey, path: str) -> str:
    """`path` leads from the study's folder to the table."""
    rows, classes = sum(survey.counts.values()), len(survey.counts)
    lines = [
        *_comment(f"Which policy should decide `{survey.label}`? There are {rows:,} rows of {classes:,} classes."),
        "# Run it:  demur run study.policy      In plain words:  demur explain study.policy",
        "",
        *_data(survey, path),
        "",
        *_evidence(survey, rows, classes),
        *_policies(survey, rows, classes),
        "",
        *_protocol(survey, rows),
    ]
    if classes <= _MOST_LISTED:
        first, second = map(_name, list(survey.counts)[:2])
        lines += ["", "# What a policy must do with a mass function. Check it:  demur test study.policy"]
        lines += [f"expect sure given {{{first}: 0.5, {second}: 0.5}} is rejected"]
    return format_source(Source.of("\n".join(lines), "study.policy"))


def _name(text: str) -> str:
    return text if _PLAIN_NAME.fullmatch(text) else quote(text)


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in wrap(printable(text), 98)]


def _listed(opening: str, names: Iterable[str]) -> Iterator[str]:
    """On as many lines as it takes, with no name cut in two."""
    line, *rest = (f"{opening} {name}" if not place else name for place, name in enumerate(names))
    for name in rest:
        if len(line) + len(name) > 96:
            yield line + ","
            line = f"    {name}"
        else:
            line += f", {name}"
    yield line


def _data(survey: Survey, path: str) -> Iterator[str]:
    if survey.group:
        yield from _comment(f"Rows that share a `{survey.group}` are never split between training and testing.")
    group = f", group={_name(survey.group)}" if survey.group else ""
    yield f"data table {quote(path)} with label={_name(survey.label)}{group}"
    if survey.rare:
        yield from _comment(f"Too rare to learn, and left out: {some(survey.rare, 20)}.")
    if survey.rare or len(survey.counts) <= _MOST_LISTED:
        yield from _listed("classes", map(_name, survey.counts))
    if len(survey.counts) > 2 and not survey.probabilities:
        yield "# To see what becomes of a class that is never trained on, move it to an `unknown` statement."


def _evidence(survey: Survey, rows: int, classes: int) -> Iterator[str]:
    if survey.probabilities:
        yield "# These columns hold a probability for each class, so no classifier is trained."
        yield f"evidence probabilities {quote(survey.probabilities)}"
        return
    for reason in dict.fromkeys(survey.left_out.values()):
        columns = [column for column, why in survey.left_out.items() if why == reason]
        yield from _comment(f"Left out, as {reason}: {some(columns, 20)}.")
    if survey.left_out.keys() - set(survey.table.index_columns()):
        yield from _listed("features columns", map(quote, _patterns(survey)))
    yield "# Turns a row's features into a mass function. Try `svm`, `knn` and `logistic`."
    yield "evidence svm" if rows <= _MOST_FOR_SVM and classes <= _MOST_LISTED else "evidence logistic"


def _patterns(survey: Survey) -> list[str]:
    """Numbered columns as `band_*`, where that takes in no other column."""
    features, stems = set(survey.features), [re.sub(r"(?<=\D)\d+$", "*", column) for column in survey.features]
    matches = {stem: survey.table.match(stem).keys() for stem in set(stems) if stem.endswith("*")}
    sound = {stem for stem, columns in matches.items() if len(columns) > 3 and columns <= features}
    return list(
        dict.fromkeys(stem if stem in sound else name for stem, name in zip(stems, survey.features, strict=True))
    )


def _policies(survey: Survey, rows: int, classes: int) -> Iterator[str]:
    yield from ("", "# Always answer.", "policy plain = argmax betP")
    yield from ("", "# Refuse when the best class is not likely enough.")
    yield "policy sure = reject by betP below 0.8 then argmax betP"
    if classes > 2:
        yield from ("", '# Answer "this class or that" when in doubt. The lower r, the wider the answers.')
        yield f"policy sets = argmax betP over 2^Θ with {'specificity 1..3, ' * (classes > 5)}r=each [0.5, 0.8]"
    if rows >= 150 and survey.units >= 8:
        yield from ("", "# Answer with a set that holds the true class for 90% of new rows.")
        yield "policy covered = conformal with coverage=90%"
    if 60 <= rows <= _MOST_FOR_SVM and not survey.probabilities:
        yield from ("", "# Refuse rows that look like no training row, at the price of 5% of the known ones.")
        yield "policy open = reject by novelty with rate=5% then argmax betP"


def _protocol(survey: Survey, rows: int) -> Iterator[str]:
    if (rows > _MANY_ROWS or rows * len(survey.features) > _MANY_CELLS) and survey.units >= 8:
        yield from ("# With this much data, one split is enough.", "study holdout 25%")
    else:
        yield "# Each row is tested by a model that was trained on the other folds."
        yield f"study folds {min(survey.units, 5)}" + (" with repeats=3" if rows < _FEW_ROWS else "")
