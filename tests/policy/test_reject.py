"""`reject` by the belief rule and by given thresholds."""

import numpy as np
import pytest

import demur
from tests.belief.draws import by_row, draw, model, one_versus_rest, seeded
from tests.reference import choices, measures, rules
from tests.reference.choices import TIE

CASES = [(4, "none", kind) for kind in ("simple", "shuffled", "bayesian", "sparse", "subnormal")]
CASES += [(2, "none", "simple"), (3, "any", "dense"), (4, "at most 2", "sparse"), (3, "only A&B, B&C", "subnormal")]


def rejected(step, masses):
    return (demur.decide(f"{step} then argmax betP", masses).outcome == "rejected").tolist()


@pytest.mark.parametrize("coarse", [False, True])
@pytest.mark.parametrize(("count", "overlap", "kind"), CASES)
def test_the_belief_rule(count, overlap, kind, coarse):
    batch = draw(seeded(overlap, kind), model(count, overlap), kind, 100, coarse)
    expected = [choices.rejects_by_bel(batch.venn, rules.normalised(row)) for row in batch.rows]
    assert rejected("reject by bel", batch.engine()) == expected


@pytest.mark.parametrize("coarse", [False, True])
@pytest.mark.parametrize("ordered", [False, True])
def test_the_belief_rule_on_one_versus_rest_evidence(ordered, coarse):
    batches = one_versus_rest(seeded(), venn := model(4), 60, ordered, coarse)
    rows = [rules.dempster(venn, row) for row in by_row(batches)]
    expected = [row is None or choices.rejects_by_bel(venn, row) for row in rows]
    assert rejected("reject by bel", demur.combine([batch.engine() for batch in batches])) == expected


def test_the_belief_rule_gives_its_reasons():
    masses = demur.Masses([[0.31, 0.3, 0.22, 0.17], [0, 0, 0, 1], [0.4, 0.2, 0.2, 0.2]], ["A", "B", "C", "Θ"])
    reasons = demur.decide("reject by bel then argmax betP", masses).to_frame()["reason"].to_list()
    assert reasons == ["bel(A)=0.31 < bel(B|C)=0.52", "total ignorance", "argmax betP"]


@pytest.mark.parametrize("side", ["below", "above"])
@pytest.mark.parametrize("name", ["bel", "pl", "betP", "dsmp", "margin", "entropy", "ignorance"])
def test_a_threshold_keeps_the_rows_that_are_level_with_it(name, side):
    for count, overlap, kind in CASES:
        if name == "pl" and overlap == "any":
            continue
        batch = draw(seeded(name, overlap, kind), model(count, overlap), kind, 30, coarse=True)
        values = np.array([measures.gauge(name, batch.venn, row) for row in batch.rows], float)
        cut = np.sort(values)[15].round(14)
        expected = values < cut - TIE if side == "below" else values > cut + TIE
        assert rejected(f"reject by {name} {side} {cut:.14f}", batch.engine()) == expected.tolist()


@pytest.mark.parametrize("rule", ["dempster", "conjunctive", "yager", "pcr6", "dubois_prade", "mean"])
@pytest.mark.parametrize("cut", [0, 0.24, 0.3, 1])
def test_a_threshold_on_conflict(rule, cut):
    batches = [draw(seeded(number), venn := model(3), "simple", 200, coarse=True) for number in range(2)]
    fused = demur.combine([batch.engine() for batch in batches], rule)
    conflicts = np.array([rules.conflict(venn, row) for row in by_row(batches)])
    assert rejected(f"reject by conflict above {cut}", fused) == (conflicts > cut + TIE).tolist()
    assert rejected(f"reject by conflict below {cut}", fused) == (conflicts < cut - TIE).tolist()


def test_a_threshold_gives_the_value_as_its_reason():
    decisions = demur.decide("reject by betP below 60% then argmax betP", demur.Masses([[0.55, 0.45]], ["A", "B"]))
    assert decisions.to_frame().row(0) == (0, "rejected", None, None, "betP=0.55 < 0.6")
