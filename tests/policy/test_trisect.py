import numpy as np
import polars as pl
import pytest

import demur

CASCADE = """
classes A, B, C
evidence first = probabilities "p_*"
evidence second = probabilities "q_*"
evidence third = probabilities "r_*"
"""


def decide(sentence, *rows):
    decisions = demur.decide(sentence, demur.Masses(rows, ["A", "B", "C"]))
    return [answer or outcome for answer, outcome in zip(decisions.decision, decisions.outcome, strict=True)]


def sources(seed, rows=400):
    random = np.random.default_rng(seed)
    truth = random.integers(3, size=rows)
    shares = {
        name: np.array([random.dirichlet(np.eye(3)[each] * sure + 0.7) for each in truth])
        for name, sure in zip("pqr", (1, 2, 4), strict=True)
    }
    columns = {
        f"{name}_{label}": values[:, place] for name, values in shares.items() for place, label in enumerate("ABC")
    }
    return shares, truth, pl.DataFrame({**columns, "label": np.array(list("ABC"))[truth]})


def answers(comparison):
    frame = comparison.decisions().sort("row")
    return frame["decision"].fill_null(frame["outcome"]).to_list()


def test_the_thresholds_belong_to_the_outer_regions():
    rows = [0.9, 0.1, 0], [0.89, 0.11, 0], [0.25, 0.5, 0.25], [0.2, 0.29, 0.51]
    assert decide("trisect by betP with α=0.9, β=0.5", *rows) == ["A", "deferred", "rejected", "deferred"]
    assert decide("trisect by betP with alpha=0.9", *rows) == ["A", "deferred", "deferred", "deferred"]


def test_a_row_left_negative_for_one_class_is_not_that_class():
    rows = [0.1, 0.9, 0], [0.3, 0.5, 0.2], [0.8, 0.1, 0.1]
    assert decide("trisect by betP for B with α=0.8, β=0.2", *rows) == ["B", "deferred", "A|C"]
    assert decide("trisect by betP for B with α=0.8, β=0.2 then when negative (reject)", *rows)[2] == "rejected"


def test_losses_give_the_act_of_least_expected_loss():
    losses = np.array([[0.5, 7], [2, 1.5], [6, 0.25]])
    shares = np.random.default_rng(0).dirichlet([1, 0.5, 0.5], 300)
    acts = (losses @ [shares[:, 0], 1 - shares[:, 0]]).argmin(axis=0)
    sentence = f"trisect by betP for A with losses={losses.T.ravel().tolist()}"
    assert decide(sentence, *shares) == np.array(["A", "deferred", "B|C"])[acts].tolist()
    assert set(acts) == {0, 1, 2}


@pytest.mark.filterwarnings("ignore::demur.DemurWarning")
@pytest.mark.parametrize("seed", range(3))
def test_nested_levels_agree_with_one_row_at_a_time(seed):
    shares, _, table = sources(seed)
    policy = """policy p = trisect by betP using first with α=0.85, β=0.5
        then when boundary (trisect by betP using second with α=0.8, β=0.55 then when negative (defer))
             when negative (trisect by betP using second with α=0.9, β=0.6)
        then when boundary (argmax betP using third)"""

    def slowly(first, second, third):
        if first.max() >= 0.85:
            return "ABC"[first.argmax()]
        alpha, beta, negative = (0.9, 0.6, "rejected") if first.max() <= 0.5 else (0.8, 0.55, "deferred")
        if second.max() >= alpha:
            return "ABC"[second.argmax()]
        return negative if second.max() <= beta else "ABC"[third.argmax()]

    expected = [slowly(*row) for row in zip(*shares.values(), strict=True)]
    assert answers(demur.run(CASCADE + policy, table)) == expected
    assert set(expected) == {"A", "B", "C", "deferred", "rejected"}


@pytest.mark.filterwarnings("ignore::demur.DemurWarning")
@pytest.mark.parametrize("route", ["predicted", "truth"])
def test_classes_are_routed_by_their_recall_on_training_rows(route):
    shares, truth, table = sources(4, 600)
    recalls = np.array([(shares["p"][:300].argmax(axis=1)[truth[:300] == each] == each).mean() for each in range(3)])
    alpha = np.sort(recalls)[1:].mean()
    policy = f"""data train = table "train.csv"
data test = table "test.csv"
policy p = trisect classes by recall using first with α={alpha}, route={route} then argmax betP using second"""

    def slowly(first, second, true):
        positive = recalls[true if route == "truth" else first.argmax()] >= alpha
        allowed = (recalls >= alpha) == positive if route == "truth" else 1
        return "ABC"[((first if positive else second) * allowed).argmax()]

    expected = [slowly(*row) for row in zip(shares["p"][300:], shares["q"][300:], truth[300:], strict=True)]
    assert answers(demur.run(CASCADE + policy, {"train": table[:300], "test": table[300:]})) == expected


def test_a_sweep_leaves_out_crossed_thresholds():
    plan = demur.parse("trisect by betP with α=each [0.5, 0.9], β=each [0.4, 0.7]")
    assert [dict(policy.swept) for policy in plan.policies] == [
        {"alpha": "0.5", "beta": "0.4"},
        {"alpha": "0.9", "beta": "0.4"},
        {"alpha": "0.9", "beta": "0.7"},
    ]
    with pytest.raises(demur.PolicyError, match=r"β \(0.9\) is above α \(0.5\)"):
        demur.parse("trisect by betP with α=0.5, β=0.9")
