"""The quick forms of Dempster's rule, where they are taken and where they would lose precision."""

from math import log

import numpy as np
import pytest

import demur
from demur.belief.one_versus_rest import OneVersusRest
from demur.belief.rules.conjunctive import algorithm
from tests.belief.agreement import assert_same_masses
from tests.belief.draws import Batch, by_row, draw, model, one_versus_rest, pairwise, seeded
from tests.reference import measures, rules


def assert_dempster(batches, exact=True, **tolerances):
    venn = batches[0].venn
    fused = demur.combine([batch.engine() for batch in batches])
    assert_same_masses(fused, venn, [rules.dempster(venn, row) for row in by_row(batches, exact)], **tolerances)
    return fused


@pytest.mark.parametrize("doubt", [0.5, 0.02, 1e-12, 1e-25, 1e-40])
def test_45_pairwise_sources_agree_with_exact_fractions(doubt):
    batches = pairwise(seeded(doubt), venn := model(10), rows=1, doubt=doubt)
    fused = assert_dempster(batches, floor=1e-300)
    kept = {venn.theta: 1}
    for source in by_row(batches, exact=True)[0]:
        kept = {x: value for x, value in rules.conjunctive(venn, [kept, source]).items() if x}
    surviving = sum(kept.values())
    assert fused.status.agreement(1)[0] == pytest.approx(log(surviving.numerator) - log(surviving.denominator))


def test_rows_that_overflow_beside_rows_whose_support_is_tiny():
    batches = pairwise(seeded(), model(6))
    for batch in batches:
        batch.values[0] *= [1e-30, 1e-30, 1 / batch.values[0, 2]]
        batch.values[2] = [0.25, 0.75, 1e-80]
    assert_dempster(batches, floor=1e-300)


@pytest.mark.parametrize("direction", [1, -1])
def test_dense_sources_in_the_order_of_their_bit_masks_and_against_it(direction):
    venn, batches = model(6), []
    written = ["|".join(name for bit, name in enumerate("ABCDEF") if mask >> bit & 1) for mask in range(1, 64)]
    for number in range(2):
        values = np.random.default_rng(number).dirichlet(np.ones(63), 2)
        batches.append(Batch(venn, [venn.read(text) for text in written[::direction]], values))
    assert algorithm([batch.engine() for batch in batches]) == "transform"
    assert_dempster(batches, exact=False)


def test_pairwise_sources_with_no_mass_on_theta_in_some_rows():
    batches = pairwise(seeded(), model(5))
    batches[0].values[1:] = [0.3, 0.7, 0]
    batches[1].values[2] = [0.4, 0.6, 0]
    batches[-1].values[3] = [0.5, 0.5, 0]
    fused = assert_dempster(batches)
    assert demur.decide("argmax betP", fused).outcome.tolist() == ["decided"] * 3 + ["rejected"]


@pytest.mark.parametrize("tiny", [1e-100, 1e-200, 1e-310])
@pytest.mark.parametrize(("count", "kind"), [(3, "simple"), (3, "dense"), (6, "dense"), (9, "simple")])
def test_a_surviving_mass_too_small_for_a_float_is_not_total_conflict(count, kind, tiny):
    batches = [draw(seeded(number), model(count), kind, 2) for number in range(3)]
    for number, batch in enumerate(batches):
        batch.values[0] *= tiny
        batch.values[0, number] = 1
    assert_dempster(batches)


def test_many_dense_sources_leave_less_than_a_float_can_hold():
    """Only three focal sets have mass, which keeps the reference quick."""
    batches = [draw(seeded(number), venn := model(6), "dense", 1) for number in range(24)]
    for number, batch in enumerate(batches):
        batch.values[0] *= [1e-20 * (x in {venn.theta, venn.read("A|B")}) for x in batch.focal]
        batch.values[0, number % 4] = 1
    assert_dempster(batches)


@pytest.mark.parametrize("rule", ["dempster", "conjunctive", "yager"])
def test_dense_sources_in_total_conflict(rule):
    batches = [draw(seeded(number), venn := model(6), "dense", 2) for number in range(2)]
    for batch, side in zip(batches, ("A|B", "C|D|E"), strict=True):
        batch.values[0] *= [x <= venn.read(side) for x in batch.focal]
        batch.values[0] /= batch.values[0].sum()
    fused = demur.combine([batch.engine() for batch in batches], rule)
    assert_same_masses(fused, venn, [rules.RULES[rule](venn, row) for row in by_row(batches)])
    assert fused.conflict[0] == 1


def test_total_conflict_is_rejected_and_reads_as_ignorance():
    fused = demur.combine([demur.Masses([[1]], [name], ["A", "B"]) for name in "AB"])
    row = demur.decide("argmax betP", fused).to_frame().row(0, named=True)
    assert row["outcome"] == "rejected"
    assert "total conflict" in row["reason"]
    found = [fused.bel("A"), fused.pl("A"), fused.betp("A"), fused.dsmp("A"), fused.mass("∅"), fused.conflict]
    assert np.concatenate(found).tolist() == [0, 1, 0.5, 0.5, 0, 1]


@pytest.mark.parametrize("coarse", [False, True])
@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize(("count", "sources"), [(4, 4), (5, 5), (5, 3)])
def test_one_versus_rest_in_product_form(count, sources, ordered, coarse):
    batches = one_versus_rest(seeded(count, sources), venn := model(count), 12, ordered, coarse)[::-1][:sources]
    fused = assert_dempster(batches, exact=False)
    assert isinstance(fused, OneVersusRest)
    assert fused.conflict == pytest.approx([rules.conflict(venn, row) for row in by_row(batches)])
    rows = [rules.dempster(venn, row) for row in by_row(batches)]
    for reliability in (1, 0.8):
        masses = demur.discount(fused, reliability)
        expected = [rules.discounted(venn, row or {venn.theta: 1}, reliability) for row in rows]
        assert masses.mass("Θ") == pytest.approx([row.get(venn.theta, 0) for row in expected])
        for name, measure in measures.MEASURES.items():
            for text in ("A", "D", "B|C", "A|C|D", "Θ", "∅"):
                found = getattr(masses, name.lower())(text)
                assert found == pytest.approx([measure(row, venn.read(text)) for row in expected]), (name, text)


@pytest.mark.parametrize("rule", ["conjunctive", "yager", "pcr6", "murphy", "dubois_prade"])
@pytest.mark.parametrize("sources", [one_versus_rest, pairwise])
def test_other_rules_on_binary_sources(rule, sources):
    batches = sources(seeded(rule), venn := model(4), rows=3)
    fused = demur.combine([batch.engine() for batch in batches], rule)
    assert_same_masses(fused, venn, [rules.RULES[rule](venn, row) for row in by_row(batches)])


def test_one_versus_rest_evidence_can_be_fused_again():
    batches = one_versus_rest(random := seeded(), venn := model(5))
    other = draw(random, venn, "sparse")
    fused = demur.combine([demur.combine([batch.engine() for batch in batches]), other.engine()])
    assert_same_masses(fused, venn, [rules.dempster(venn, row) for row in by_row([*batches, other])])


def test_one_versus_rest_sources_that_are_all_but_sure_of_the_rest():
    venn = model(4)
    batches = [
        Batch(
            venn,
            [single, venn.theta - single, venn.theta],
            np.array([[tiny * (1 + place), 1, tiny] for tiny in (1e-18, 1e-200)]),
        )
        for place, single in enumerate(venn.singles)
    ]
    assert_dempster(batches)


def test_200_classes_on_singles_and_theta():
    batches = [draw(seeded(number), model(200), "simple", 1) for number in range(3)]
    assert_dempster(batches, exact=False)


@pytest.mark.parametrize("sources", [one_versus_rest, pairwise])
def test_binary_sources_fuse_alike_in_any_batch(sources):
    given = [batch.engine() for batch in sources(seeded(), model(5), rows=15_000)]
    whole = demur.combine(given)
    for part in ([14_999, 3], slice(0, 0)):
        np.testing.assert_allclose(demur.combine([each[part] for each in given]).values, whole[part].values)


@pytest.mark.parametrize("product_form", [False, True])
def test_stacked_batches_keep_their_masses_conflict_and_faults(product_form):
    if product_form:
        sources = [one_versus_rest(seeded(), model(4), 20, ordered, coarse=True) for ordered in (True, False)]
        parts = [demur.combine([batch.engine() for batch in batches]) for batches in sources]
    else:
        parts = [draw(seeded(), model(4), kind).engine() for kind in ("subnormal", "simple")]
        parts.append(demur.Masses([[2]], ["A"], model(4).classes))
    whole = type(parts[0]).stack(parts)
    for read in (lambda masses: masses.pl("A|C"), lambda masses: masses.conflict):
        np.testing.assert_allclose(read(whole), np.concatenate(list(map(read, parts))))
