"""Frames whose elements cannot be listed: what works on them, and what is refused."""

import numpy as np
import pytest

import demur
from tests.belief.draws import by_row, draw, model, one_versus_rest, pairwise, seeded
from tests.reference import measures, rules


def assert_best_prefix(decisions, venn, rows, measure, worth, r):
    """For an additive measure the candidates are the k regions of most worth, as smaller frames confirm."""
    for text, score, row in zip(decisions.decision, decisions.score, rows, strict=True):
        ranked = sorted(venn.regions, key=lambda region, row=row: -worth(row, frozenset([region])))
        sizes = np.arange(1, len(ranked) + 1)
        if measure is worth:
            totals = np.cumsum([worth(row, frozenset([region])) for region in ranked])
        else:
            totals = [measure(row, frozenset(ranked[:size])) for size in sizes]
        scores = totals / sizes**r
        assert venn.read(text) == frozenset(ranked[: scores.argmax() + 1])
        assert score == pytest.approx(scores.max())


@pytest.mark.parametrize("name", ["bel", "pl", "betP"])
def test_200_classes(name):
    batch = draw(seeded(name), model(200), "simple", 2)
    decisions = demur.decide(f"argmax {name} over 2^Θ with r=0.7", batch.engine())
    assert_best_prefix(decisions, batch.venn, batch.rows, measures.MEASURES[name], measures.betp, 0.7)


def test_betp_on_a_free_model_of_12_classes():
    batch, venn = draw(seeded(), model(12), "simple", 1), model(12, "any")
    decisions = demur.decide("argmax betP over D^Θ with r=0.9", batch.engine("any"))
    assert_best_prefix(decisions, venn, [venn.reread(batch.rows[0], batch.venn)], measures.betp, measures.betp, 0.9)


def test_one_versus_rest_on_30_classes_needs_no_list_of_focal_sets():
    batches = one_versus_rest(seeded(), venn := model(30), 2)
    for batch in batches[5:]:
        batch.values[:] = [0, 1, 0]
    fused = demur.combine([batch.engine() for batch in batches])
    rows = [rules.dempster(venn, row) for row in by_row(batches)]
    decisions = demur.decide("argmax betP over 2^Θ with r=0.5", fused)
    assert_best_prefix(decisions, venn, rows, measures.betp, measures.betp, 0.5)
    with pytest.raises(demur.TooLargeError, match=r"2\^30 focal sets"):
        demur.decide("argmax dsmp", fused)


@pytest.mark.parametrize("rule", ["pcr5", "pcr6"])
def test_redistribution_on_45_sources_is_refused_with_its_size_and_a_way_out(rule):
    with pytest.raises(demur.TooLargeError, match=r"45 sources.*10\^21.*dempster"):
        demur.combine([batch.engine() for batch in pairwise(seeded(), model(10))], rule)


@pytest.mark.filterwarnings("ignore::demur.DemurWarning")
@pytest.mark.parametrize(
    ("count", "kind", "sentence", "way_out"),
    [
        (6, "simple", "argmax bel over D^Θ with r=0.5", "betP"),
        (12, "simple", "argmax bel over D^Θ with r=0.5", "betP"),
        (6, "simple", "nearest over D^Θ", "betP"),
        (30, "sparse", "argmax pl over 2^Θ with r=0.5", "specificity"),
        (40, "simple", "argmax betP over D^Θ with r=0.5", "overlap at most 2"),
    ],
)
def test_a_search_that_is_too_large_is_refused_with_a_way_out(count, kind, sentence, way_out):
    with pytest.raises(demur.DemurError, match=way_out):
        demur.decide(sentence, draw(seeded(), model(count), kind).engine("any"))
