"""The folder that `demur run` writes."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO, get_args

from demur.files import atomic, write_csv
from demur.notes import tell
from demur.report.decisions import write_batches
from demur.report.documents import Subject, document, tables
from demur.report.formats import latex, markdown
from demur.report.frames import answer_frame, comparison_frame, decision_batches
from demur.study.fold import Tested
from demur.study.results import Results

MOST_DECISIONS = 10_000_000


def save(results: Results, folds: Sequence[Tested], folder: Path) -> list[Path]:
    """No file takes its name until all are whole."""
    rows = sum(len(tested.fold.test) for tested in folds)
    swept = sum(bool(policy.swept) for policy in results.policies.values())
    sweeps = not swept or rows * len(results.policies) <= MOST_DECISIONS
    if not sweeps:
        tell(
            note := f"decisions.csv leaves out the {swept:,} swept policies, which would take it past "
            f"{MOST_DECISIONS:,} lines; to get the decisions of one, write it as a policy of its own"
        )
        results = replace(results, notes=[*results.notes, note])
    writers: dict[str, Callable[[BinaryIO], object]] = {
        "decisions.csv": partial(write_batches, decision_batches(folds, results, sweeps)),
        "comparison.csv": partial(write_csv, comparison_frame(results)),
        "answers.csv": partial(write_csv, answer_frame(results)),
        **{name: partial(_write_text, text) for name, text in _texts(results)},
    }
    with ExitStack() as pending:
        for name, write in writers.items():
            with pending.enter_context(atomic(folder / name)).open("wb") as file:
                write(file)
    return [folder / name for name in writers]


def to_json(results: Results) -> str:
    return json.dumps(results, default=vars, ensure_ascii=False, allow_nan=False, check_circular=False) + "\n"


def _texts(results: Results) -> Iterator[tuple[str, str]]:
    from demur.report.page import page  # Jinja loads only for those who save.

    yield "results.json", to_json(results)
    yield "report.html", page(results)
    for subject in get_args(Subject):
        content = tables(results, subject)
        yield f"{subject}.md", document(content, markdown.render)
        yield f"{subject}.tex", document(content, latex.render)


def _write_text(text: str, file: BinaryIO) -> None:
    file.write(text.encode(errors="replace"))
