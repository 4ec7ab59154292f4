"""The tables of a study as Markdown or LaTeX."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from demur.report.content.answers import answers
from demur.report.content.comparison import comparison
from demur.report.content.scenes import scene_tables
from demur.report.selection import featured, featured_within, omission
from demur.report.table import Table
from demur.study.results import Results
from demur_dsl.errors import InputError

Subject = Literal["comparison", "answers"]

_ANSWER_LINES = 120


def tables(results: Results, subject: Subject) -> list[Table]:
    if subject == "comparison":
        return [comparison(results), *scene_tables(results, featured(results))]
    if subject != "answers":
        raise InputError(f"there is no table `{subject}`; ask for `comparison` or `answers`")
    names = featured_within(results, _ANSWER_LINES, featured(results))
    *others, last = (answers(results, name) for name in names)
    return [*others, replace(last, notes=[*last.notes, *omission(results, names, "answers.csv")])]


def document(content: list[Table], render: Callable[[Table], str]) -> str:
    return "\n".join(map(render, content))
