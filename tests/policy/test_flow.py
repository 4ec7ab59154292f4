"""How rows move through a policy's steps."""

import numpy as np
import pytest

import demur
from tests.belief.draws import draw, model, seeded

HEDGE = "argmax betP over 2^Θ with r=0.7"
ROWS = {
    "sure": [0.9, 0.05, 0.05, 0],
    "torn": [0.45, 0.5, 0.05, 0],
    "lost": [0.05, 0, 0.1, 0.85],
    "broken": [np.nan, 0, 0, 1],
}
MASSES = demur.Masses(list(ROWS.values()), ["A", "B", "C", "Θ"])


def fates(sentence, masses=MASSES):
    return [row["decision"] or row["outcome"] for row in demur.decide(sentence, masses).to_frame().to_dicts()]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (HEDGE, ["A", "A|B", "A|B|C"]),
        (f"{HEDGE} then argmax bel", ["A", "B", "C"]),
        (f"{HEDGE} then reject by ignorance above 0.5", ["A", "A|B", "rejected"]),
        (f"reject by betP below 0.6 then {HEDGE}", ["A", "rejected", "rejected"]),
        (f"{HEDGE} then when imprecise (defer)", ["A", "deferred", "deferred"]),
        (f"{HEDGE} then when imprecise (reject)", ["A", "rejected", "rejected"]),
        (f"{HEDGE} then when imprecise (answer B&C)", ["A", "B&C", "B&C"]),
        (f"{HEDGE} then when imprecise (answer C) then reject by betP below 0.95", ["rejected", "C", "C"]),
        (f"{HEDGE} then when imprecise (argmax bel) then reject by betP below 0.45", ["A", "B", "rejected"]),
        (f"{HEDGE} then when imprecise (undominated then when imprecise (defer))", ["A", "B", "deferred"]),
        (f"{HEDGE} then when imprecise (reject by ignorance above 0.5) then answer C", ["C", "C", "rejected"]),
        ("reject by betP below 0.45 then answer A|C", ["A|C", "A|C", "rejected"]),
        ("argmax betP over D^Θ with specificity 2 then when imprecise (defer)", ["deferred"] * 3),
        ("argmax betP over D^Θ with specificity 4 then when imprecise (defer)", ["A", "B", "C"]),
    ],
)
def test_each_row_takes_its_own_way(sentence, expected):
    assert fates(sentence) == [*expected, "invalid"]
    assert fates(sentence, MASSES[:0]) == []
    assert fates(sentence, MASSES[3]) == ["invalid"]


def test_the_score_and_reason_are_those_of_the_last_word():
    sentence = f"{HEDGE} then when imprecise (argmax bel) then reject by ignorance above 0.5"
    table = demur.decide(sentence, MASSES).to_frame()
    assert table["score"].to_list() == pytest.approx([0.9, 0.5, None, None])
    reasons = ["argmax betP over 2^Θ", "argmax bel", "ignorance=0.85 > 0.5", "a mass is missing or infinite"]
    assert table["reason"].to_list() == reasons


def test_classes_are_never_confused_with_outcomes_or_cut_short():
    names = ["cat", "dog", "reject", "-1", "rejected"]
    decisions = demur.decide("reject by bel then argmax betP", demur.Masses([*np.eye(5), [0.2] * 5], names))
    assert decisions.decision.tolist() == [*names, None]
    assert decisions.outcome.tolist() == ["decided"] * 5 + ["rejected"]


@pytest.mark.parametrize("coarse", [False, True])
@pytest.mark.parametrize(
    "sentence",
    [
        "reject by bel then argmax betP",
        "reject by entropy above 2.2 then argmax pl over 2^Θ with r=0.5 then when imprecise (undominated)",
        "argmax betP over D^Θ with r=0.7",
        "argmax dsmp over 2^Θ with r=0.6, weights={A|B: 0.9, C: 1.1}",
        "nearest then reject by margin below 0.1",
        "undominated by e_admissibility",
    ],
)
def test_a_row_is_decided_alike_alone_and_in_any_batch(sentence, coarse):
    batch = draw(random := seeded(sentence), model(6), "simple", 25_000, coarse)
    batch.values[::1000] = np.nan
    masses = batch.engine()
    whole = demur.decide(sentence, masses).to_frame()
    for part in [*random.integers(25_000, size=(10, 1)), random.permutation(25_000)[:9000]]:
        alone = demur.decide(sentence, masses[part]).to_frame()
        assert alone.drop("row", "score").equals(whole[part].drop("row", "score"))
        np.testing.assert_allclose(alone["score"], whole[part]["score"], atol=1e-7)
