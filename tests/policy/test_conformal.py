"""Conformal sets against the reference, and what is said of too little calibration data."""

from contextlib import nullcontext

import numpy as np
import pytest

import demur
from tests.belief.draws import draw, model, seeded
from tests.reference import conformal, measures


def two_classes(first):
    return demur.Masses(np.c_[first, 1 - np.array(first)], ["A", "B"])


@pytest.mark.parametrize("coarse", [False, True])
@pytest.mark.parametrize("score", conformal.SCORES)
@pytest.mark.parametrize(
    ("count", "overlap", "kind", "per_class"),
    [
        (4, "none", "simple", False),
        (4, "none", "simple", True),
        (3, "any", "dense", True),
        (70, "none", "bayesian", False),
    ],
)
def test_sets(count, overlap, kind, per_class, score, coarse):
    batch = draw(random := seeded(count, score), venn := model(count, overlap), kind, 30 if count > 4 else 120, coarse)
    rows = [dict(zip(venn.classes, measures.probabilities(venn, row), strict=True)) for row in batch.rows]
    rows = [{name: round(p, 14) for name, p in row.items()} for row in rows]
    labels = [str(random.choice(venn.classes, p=[*row.values()])) for row in rows[10:]]
    policy = demur.Policy(f"conformal with coverage=70%, score={score}" + ", per=class" * per_class)
    with pytest.warns(demur.DemurWarning) if count > 4 else nullcontext():
        policy.fit(batch.engine()[10:], labels)
    decisions = policy.decide(batch.engine())
    expected = conformal.sets(rows[10:], labels, rows, conformal.SCORES[score], 0.7, per_class)
    assert [np.array(venn.classes)[row].tolist() for row in decisions.sets] == expected
    assert decisions.outcome.tolist() == ["decided" if names else "rejected" for names in expected]


def test_half_of_nine_scores_is_the_fifth():
    own = np.arange(1, 10) / 10
    policy = demur.Policy("conformal with coverage=50%").fit(two_classes([*own[:8], 1 - own[8]]), [*"A" * 8, "B"])
    assert list(policy.learned.values()) == pytest.approx([0.5])
    assert policy.decide(two_classes([0.5, 0.51, 0.49])).decision.tolist() == ["A|B", "A", "B"]


def test_an_empty_set_is_a_rejection():
    policy = demur.Policy("conformal with coverage=50%").fit(two_classes([0.9, 0.1]), ["A", "B"])
    assert policy.decide(two_classes([0.6])).to_frame().row(0) == (
        0,
        "rejected",
        None,
        None,
        "the conformal set is empty",
    )


def test_too_few_rows_says_how_many_are_needed():
    with pytest.raises(demur.PolicyError, match="needs 19 calibration rows, and there are 5"):
        demur.Policy("conformal with coverage=95%").fit(two_classes([0.9] * 5), list("ABABA"))


@pytest.mark.parametrize(("option", "expected"), [("", ["A", "B", "C"]), (", per=class", ["A|B", "B", "B|C"])])
def test_a_class_absent_from_calibration_is_named_and_shifts_nothing(option, expected):
    masses = demur.Masses(np.eye(3) * 0.7 + 0.1, ["A", "B", "C"])
    with pytest.warns(demur.DemurWarning, match="`B`"):
        policy = demur.Policy(f"conformal with coverage=80%{option}").fit(masses[[0, 2] * 10], ["A", "C"] * 10)
    assert policy.decide(masses).decision.tolist() == expected
