"""What `demur run` prints. The verdict comes last, where it stays on the screen."""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from demur.report.content import verification
from demur.report.content.answers import answers
from demur.report.content.cascades import cascades, levels, threshold_maps
from demur.report.content.comparison import comparison, front_sentence
from demur.report.content.provenance import headline
from demur.report.content.scenes import scene_tables
from demur.report.content.tuning import goals, thresholds
from demur.report.formats.text import paragraph, render
from demur.report.selection import featured, featured_within, omission, titled
from demur.study.results import Results

_POLICIES = 10
_CASCADES = 4
_MAP_SIDE = 9
_CLASSES_IN_A_MATRIX = 12
_ANSWER_LINES = 80


def show(results: Results) -> None:
    console = Console(soft_wrap=True)
    width = console.width
    title = paragraph(f"{results.name}: {headline(results)}", width, "bold")
    console.print(
        Text("\n").join(
            [*title, *_answer_tables(results, width), *_cascades(results, width), Text(), *_verdict(results, width)]
        )
    )


def plain_verdict(results: Results) -> str:
    return "\n".join(line.plain for line in _verdict(results, Console().width))


def _verdict(results: Results, width: int) -> Iterator[Text]:
    """The comparison, what training chose, and what they come to."""
    names = featured(results, _POLICIES)
    if results.verification:
        yield from _dev_and_test(results, names, width)
    yield from render(comparison(results, names), width)
    if (tuned := thresholds(results, names)).lines:
        yield from [Text(), *paragraph(tuned.title, width, "bold"), *render(tuned, width)]
    for met, sentence in goals(results, names):
        yield from [Text(), *paragraph(sentence, width, "" if met else "bold red")]
    yield from [Text(), *paragraph(results.summary, width, "bold")]
    if len(results.policies) > 1:
        yield from paragraph(front_sentence(results), width)
    for table in scene_tables(results, names):
        yield from [Text(), *paragraph(table.title, width, "bold"), *render(table, width)]


def _dev_and_test(results: Results, names: list[str], width: int) -> Iterator[Text]:
    yield from paragraph(verification.trial_sentence(results), width, "bold")
    yield from render(verification.dev_and_test(results, names), width)
    for sentence in verification.warnings(results, names):
        yield from paragraph(sentence, width, "bold red")
    yield Text()


def _answer_tables(results: Results, width: int) -> Iterator[Text]:
    names = featured_within(results, _ANSWER_LINES, featured(results, _POLICIES))
    for name in names:
        yield from [Text(), *paragraph(f"{titled(results, name)}: true class by answer", width, "bold")]
        yield from render(answers(results, name, _CLASSES_IN_A_MATRIX), width)
    for note in omission(results, names, "answers.csv"):
        yield from [Text(), *paragraph(note, width, "dim")]


def _cascades(results: Results, width: int) -> Iterator[Text]:
    shown = cascades(results, featured(results, _CASCADES, featured(results, _POLICIES)))
    for table in (*(levels(results, name, each) for name, each in shown.items()), *threshold_maps(results, _MAP_SIDE)):
        yield from [Text(), *paragraph(table.title, width, "bold"), *render(table, width)]
