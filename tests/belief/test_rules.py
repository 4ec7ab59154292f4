"""Every combination rule against enumeration."""

import numpy as np
import pytest

import demur
from tests.belief.agreement import assert_same_masses
from tests.belief.draws import Batch, by_row, contradictory, draw, model, seeded, values
from tests.reference import rules
from tests.reference.rules import RULES
from tests.reference.venn import EMPTY

MODELS = [(2, "none"), (4, "none"), (3, "any"), (4, "at most 2"), (3, "only A&B, B&C")]


def assert_fuses(batches, rule, exact=False):
    venn, rows = batches[0].venn, by_row(batches, exact)
    over = None if venn.overlap == "none" else "D^Θ"
    fused = demur.combine([batch.engine() for batch in batches], rule, over)
    expected = [RULES[rule](venn, row) for row in rows]
    assert_same_masses(fused, venn, expected)
    for conflict, row, result in zip(fused.conflict, rows, expected, strict=True):
        if result is not None:
            closed = [rules.normalised(source) for source in row] if rule.startswith("pcr") else row
            assert conflict == pytest.approx(rules.conflict(venn, closed), abs=1e-12)


@pytest.mark.parametrize("kind", ["sparse", "dogmatic", "subnormal", "simple", "coarse"])
@pytest.mark.parametrize("rule", RULES)
def test_two_to_four_sources_on_every_model(rule, kind):
    for shape in MODELS:
        for sources in (2, 3, 4):
            random, coarse = seeded(rule, kind, shape, sources), kind == "coarse"
            rows = 1 if rule == "cautious" and shape[0] == 4 else 3
            batches = [draw(random, model(*shape), "sparse" if coarse else kind, rows, coarse) for _ in range(sources)]
            assert_fuses(batches, rule)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("count", "overlap", "sources"), [(3, "none", 4), (4, "none", 3), (6, "none", 2), (3, "any", 2)]
)
def test_dense_sources(rule, count, overlap, sources):
    random = seeded(rule, count, sources)
    assert_fuses([draw(random, model(count, overlap), "dense", 2) for _ in range(sources)], rule)


@pytest.mark.parametrize("rule", RULES)
def test_nearly_contradictory_sources(rule):
    for shape in [(3, "none"), (4, "none"), (3, "only A&B, B&C")]:
        for sources in (2, 3, 4):
            assert_fuses(contradictory(seeded(rule, shape, sources), model(*shape), sources, rows=2), rule, exact=True)


@pytest.mark.parametrize("rule", RULES)
def test_sources_with_their_classes_in_another_order(rule):
    first = demur.Masses([[0.5, 0.2, 0.3]], ["A", "B|C", "Θ"], ["A", "B", "C"])
    second = demur.Masses([[0.1, 0.6, 0.3]], ["A|B", "C", "Θ"], ["C", "A", "B"])
    venn = model(3, "any" if rule in {"dsmc", "dsmh"} else "none")
    sources = [venn.mass({"A": 0.5, "B|C": 0.2, "Θ": 0.3}), venn.mass({"A|B": 0.1, "C": 0.6, "Θ": 0.3})]
    assert_same_masses(demur.combine([first, second], rule), venn, [RULES[rule](venn, sources)])


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("kind", ["sparse", "subnormal"])
def test_one_source(rule, kind):
    batch = draw(seeded(rule), model(3), kind)
    assert_same_masses(
        demur.combine([batch.engine()], rule), batch.venn, [RULES[rule](batch.venn, [row]) for row in batch.rows]
    )


@pytest.mark.parametrize("rule", RULES)
def test_an_invalid_row_stays_invalid_and_no_source_is_changed(rule):
    sources = [demur.Masses(rows, ["A", "B", "Θ"]) for rows in ([[0.5, 0.2, 0.3], [9, 0, 0]], [[0.1, 0.6, 0.3]] * 2)]
    before = [source.values for source in sources]
    fused = demur.combine(sources, rule)
    assert demur.decide("argmax betP", fused).outcome.tolist() == ["decided", "invalid"]
    assert np.isnan(fused.conflict).tolist() == [False, True]
    np.testing.assert_array_equal([source.values for source in sources], before)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("count", "kind", "sources", "rows"), [(3, "sparse", 3, 30_000), (5, "dense", 2, 12_000), (6, "dense", 2, 1200)]
)
def test_a_row_fuses_alike_in_any_batch(rule, count, kind, sources, rows):
    """A large batch takes several blocks, and may take a compiled loop where a single row does not."""
    batches = [draw(seeded(rule, number), model(count), kind, rows) for number in range(sources)]
    given = [batch.engine() for batch in batches]
    whole = demur.combine(given, rule)
    for part in ([0], [rows - 1, 64, 1111], slice(0, 0)):
        alone = demur.combine([source[part] for source in given], rule)
        assert alone.focal == whole.focal
        np.testing.assert_allclose(alone.values, whole[part].values, atol=1e-13)
        np.testing.assert_allclose(alone.conflict, whole[part].conflict, atol=1e-13)


@pytest.mark.parametrize("kind", ["sparse", "dense"])
def test_cautious_rule_on_seven_classes(kind):
    random = seeded(kind)
    batches = [draw(random, model(7), each, 2) for each in (kind, "sparse")]
    assert_fuses(batches, "cautious")


def test_cautious_rule_is_idempotent_and_refuses_a_dogmatic_row():
    masses = demur.Masses([[0.5, 0.2, 0.3], [0.5, 0.5, 0]], ["A", "B|C", "Θ"])
    fused = demur.combine([masses, masses], "cautious")
    assert fused.mass("B|C")[0] == pytest.approx(0.2)
    dogmatic = demur.decide("argmax betP", fused).to_frame().row(1, named=True)
    assert dogmatic["outcome"] == "invalid"
    assert "discount" in dogmatic["reason"]


@pytest.mark.parametrize("shape", MODELS)
@pytest.mark.parametrize("kind", ["sparse", "dogmatic", "subnormal", "dense"])
def test_discounting(shape, kind):
    batch = draw(seeded(shape, kind), venn := model(*shape), kind, 2 if kind == "dense" else 8)
    for reliability in (0, 0.7, 1):
        expected = [rules.discounted(venn, row, reliability) for row in batch.rows]
        assert_same_masses(demur.discount(batch.engine(), reliability), venn, expected)
    for each in ([0.6, 1, 0, 0.3], [1] * 4, [0] * 4):
        expected = [rules.discounted_by_class(venn, row, each[: shape[0]]) for row in batch.rows]
        assert_same_masses(demur.discount(batch.engine(), each[: shape[0]]), venn, expected)


@pytest.mark.parametrize("rule", ["disjunctive", "dempster", "mean"])
def test_dense_sources_with_mass_on_the_empty_set(rule):
    focal = [EMPTY, *model(6).elements()]
    assert_fuses([Batch(model(6), focal, values(seeded(number), 2, len(focal))) for number in range(2)], rule)


def test_conflict_is_that_of_the_last_fusion_and_survives_discounting():
    batches = [draw(seeded(number), venn := model(3), "simple") for number in range(3)]
    first, second, third = (batch.engine() for batch in batches)
    fused = demur.discount(demur.combine([demur.combine([first, second]), third], "yager"), 0.5)
    expected = [rules.conflict(venn, [rules.dempster(venn, row[:2]), row[2]]) for row in by_row(batches)]
    assert fused.conflict == pytest.approx(expected)
