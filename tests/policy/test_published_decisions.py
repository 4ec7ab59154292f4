"""Decisions that are known in advance: enumerated cases, and an identity of Martin's paper."""

import json

import pytest

import demur
from tests.belief.draws import draw, model, pairwise, seeded
from tests.reference.venn import Venn


@pytest.mark.filterwarnings("ignore::demur.DemurWarning")
def test_every_enumerated_decision(shared):
    cases = json.loads((shared / "cases" / "decisions.json").read_text(encoding="utf-8"))["cases"]
    assert cases
    for case in cases:
        venn = Venn(case["classes"])
        decisions = demur.decide(case["policy"], demur.Masses(case["masses"], case["focal"], case["classes"]))
        found = [
            venn.read(text) if text else end for text, end in zip(decisions.decision, decisions.outcome, strict=True)
        ]
        assert found == [text if text == "rejected" else venn.read(text) for text in case["expected"]], case["policy"]


@pytest.mark.parametrize("fused", [False, True])
def test_the_belief_rule_rejects_the_rows_on_which_two_of_three_classes_is_the_answer(fused):
    if fused:
        masses = demur.combine([batch.engine("any") for batch in pairwise(seeded(), model(3), 20_000, doubt=0.3)])
    else:
        masses = draw(seeded(), model(3), "simple", 20_000).engine("any")
    plain = demur.decide("reject by bel then argmax betP", masses)
    hedged = demur.decide("argmax betP over D^Θ with specificity 4", masses)
    assert 0.05 < (plain.outcome == "rejected").mean() < 0.95
    assert hedged.decision.tolist() == [name or "(A&B)|(A&C)|(B&C)" for name in plain.decision]
