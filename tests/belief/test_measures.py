"""Measures, gauges and distances against enumeration."""

import numpy as np
import pytest

import demur
from demur.belief.gauges import gauge
from tests.belief.draws import by_row, draw, model, seeded, some_elements
from tests.reference import measures, rules
from tests.reference.venn import EMPTY

KINDS = ["simple", "shuffled", "bayesian", "sparse", "subnormal", "dense"]
CASES = [(4, "none", kind) for kind in KINDS] + [
    (count, overlap, kind)
    for count, overlap in [(3, "any"), (4, "at most 2"), (3, "only A&B, B&C")]
    for kind in KINDS[3:]
]


def assert_measures(masses, venn, rows, elements, over=None):
    for x in [*elements, venn.theta, EMPTY]:
        text = venn.write(x)
        for name, measure in measures.MEASURES.items():
            found = getattr(masses, name.lower())(text, over)
            assert found == pytest.approx([measure(row, x) for row in rows], abs=1e-12), (name, text)


@pytest.mark.parametrize(("count", "overlap", "kind"), CASES)
def test_measures(count, overlap, kind):
    batch = draw(random := seeded(overlap, kind), venn := model(count, overlap), kind, 3)
    elements = [*venn.singles, *some_elements(random, venn, 6)]
    assert_measures(masses := batch.engine(), venn, batch.rows, elements)
    for x in [*elements, venn.theta, EMPTY]:
        assert masses.mass(venn.write(x)) == pytest.approx([row.get(x, 0) for row in batch.rows])


@pytest.mark.parametrize("overlap", ["any", "at most 2", "only A&B, B&C"])
@pytest.mark.parametrize("kind", KINDS)
def test_exclusive_evidence_read_on_the_overlap_model(overlap, kind):
    batch, venn = draw(random := seeded(overlap, kind), model(4), kind, 3), model(4, overlap)
    rows = [venn.reread(row, batch.venn) for row in batch.rows]
    assert_measures(batch.engine(overlap), venn, rows, [*venn.singles, *some_elements(random, venn, 6)], "D^Θ")


@pytest.mark.parametrize("name", ["bel", "pl", "betP", "dsmp", "margin", "entropy", "ignorance"])
def test_gauges(name):
    for count, overlap, kind in CASES:
        batch = draw(seeded(name, overlap, kind), venn := model(count, overlap), kind, coarse=kind != "subnormal")
        assert gauge(batch.engine(), name) == pytest.approx([measures.gauge(name, venn, row) for row in batch.rows])


@pytest.mark.parametrize(("count", "overlap", "kind"), CASES)
def test_jousselme_distance(count, overlap, kind):
    random = seeded(overlap, kind)
    batches = [draw(random, model(count, overlap), each, 3) for each in (kind, "sparse")]
    first, second = (batch.engine() for batch in batches)
    expected = [measures.jousselme(*map(rules.normalised, pair)) for pair in by_row(batches)]
    assert demur.distance(first, second) == pytest.approx(expected)
    assert demur.distance(first, first).tolist() == [0, 0, 0]


def test_rounded_rows_are_renormalised_and_others_are_invalid():
    rows = [[0.333] * 3, [0.2] * 3, [1.2, -0.2, 0], [np.nan, 0.5, 0.5], [np.inf, 0, 0], [0, 0, 0]]
    masses = demur.Masses(rows, ["A", "B", "C"])
    assert masses.betp("A") == pytest.approx([1 / 3] + [np.nan] * 5, nan_ok=True)
    assert np.isnan(demur.distance(masses, masses)).tolist() == [False] + [True] * 5
    assert demur.decide("argmax betP", masses).outcome.tolist() == ["decided"] + ["invalid"] * 5
