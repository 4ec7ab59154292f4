"""Each policy's table of true class by answer, summed over the folds."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from demur.data.dataset import UNKNOWN
from demur.metrics.confusion import Confusion, Given, Truth
from demur.policy.decisions import DEFERRED, INVALID, OUTCOMES, REJECTED
from demur.study.results import AnswerTable
from demur.study.scoring import Scores
from demur_dsl.frame import write


def pooled_confusion(scores: Sequence[Sequence[Scores]]) -> Confusion:
    """From policies × folds. The members of a sweep share a table, whose cells are looked up once."""
    sharers: dict[Confusion, list[tuple[int, int]]] = defaultdict(list)
    for policy, folds in enumerate(scores):
        for each in folds:
            sharers[each.confusion].append((policy, each.place))
    cells = list(dict.fromkeys(cell for table in sharers for cell in table.cells))
    columns, counts = {cell: place for place, cell in enumerate(cells)}, np.zeros((len(scores), len(cells)))
    for table, members in sharers.items():
        policies, places = np.array(members).T
        counts[np.ix_(policies, [columns[cell] for cell in table.cells])] += table.counts[places]
    return Confusion(scores[0][0].confusion.classes, cells, counts)


def answer_tables(table: Confusion, has_unknown: bool) -> list[AnswerTable]:
    answers = sorted(
        {given for _, given in table.cells if isinstance(given, tuple)}, key=lambda terms: (sum(map(len, terms)), terms)
    )
    outcomes = (REJECTED, DEFERRED, INVALID)
    names = [write([[table.classes[member] for member in term] for term in terms]) for terms in answers]
    names += [OUTCOMES[fate] for fate in outcomes]
    heads: list[Given] = [*answers, *outcomes]
    places = {given: place for place, given in enumerate(heads)}
    mixtures = sorted(
        {truth for truth, _ in table.cells if isinstance(truth, tuple)},
        key=lambda each: (UNKNOWN in each, len(each), each),
    )
    order: list[Truth] = [*range(len(table.classes)), *mixtures, UNKNOWN]
    line_of, named = {truth: line for line, truth in enumerate(order)}, [*table.classes, "unknown"]
    lines, columns = np.array([(line_of[truth], places[given]) for truth, given in table.cells]).T
    mixed = [write([[named[member] for member in region]]) for region in mixtures]
    truths, tables = [*table.classes, *mixed, *["unknown"] * has_unknown], []
    for counts in table.counts.round().astype(int):
        filled = np.flatnonzero(counts)
        used, at = np.unique(columns[filled], return_inverse=True)
        grid = np.zeros((len(truths), len(used)), int)
        grid[lines[filled], at] = counts[filled]
        heading, split = [names[column] for column in used.tolist()], int(used.searchsorted(len(answers)))
        tables.append(AnswerTable(list(truths), has_unknown, heading[:split], heading[split:], grid.tolist()))
    return tables
