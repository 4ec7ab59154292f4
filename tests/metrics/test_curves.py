import numpy as np
import polars as pl
import pytest

from demur.metrics.counting import count_below
from tests.reference import metrics as reference
from tests.study.samples import GIVEN, PLAIN, run


def measured(first, labels, policy=PLAIN):
    frame = pl.DataFrame({"p_A": first, "p_B": 1 - np.array(first), "label": list(labels)})
    unknown = "unknown U\n" if "U" in labels else ""
    train = pl.DataFrame({"p_A": [0.5, 0.5], "p_B": [0.5, 0.5], "label": ["A", "B"]})
    metrics = run(f"{unknown}{GIVEN}{policy}study split", {"train": train, "test": frame})["plain"].metrics
    return {name: each.value for name, each in metrics.items()}


@pytest.mark.parametrize("labels", ["AABB", "BBAA"])
def test_the_order_of_tied_rows_does_not_count(labels):
    assert measured([0.7] * 4, labels)["aurc"] == 0.5


def test_a_wrong_known_row_lowers_oscr_but_not_auroc():
    metrics = measured([0.9, 0.8, 0.5], "ABU")
    assert (metrics["open_auroc"], metrics["oscr"]) == (1, 0.5)


def test_rounding_does_not_break_a_tie():
    shares = {"p_A": [0.7, 0.1], "p_B": [0.2, 0.2], "p_C": [0.1, 0.7]}
    train = pl.DataFrame(dict.fromkeys(shares, [1 / 3] * 3) | {"label": list("ABC")})
    data = {"train": train, "test": pl.DataFrame(shares | {"label": ["A", "B"]})}
    assert run(f"{GIVEN}{PLAIN}study split", data)["plain"].metrics["aurc"].value == 0.5


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("policy", [PLAIN, "policy plain = reject by betP below 0.75 then argmax betP\n"])
def test_areas_equal_enumeration_under_ties(seed, policy):
    random = np.random.default_rng(seed)
    tenths, labels = random.choice([1, 3, 4, 6, 7, 9], 9), ["A", "B", *random.choice(["A", "B"], 4), *"UUU"]
    doubt = (-np.maximum(tenths, 10 - tenths)).tolist()
    right = [(tenths[row] > 5) == (labels[row] == "A") for row in range(6)]
    expected = {
        "aurc": reference.aurc(doubt[:6], [not each for each in right]),
        "auroc": reference.auroc(*(tenths[np.array(labels) == label].tolist() for label in "BA")),
        "open_auroc": reference.auroc(doubt[:6], doubt[6:]),
        "oscr": reference.oscr(doubt[:6], right, doubt[6:]),
    }
    metrics = measured(tenths / 10, labels, policy)
    assert {name: metrics[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("count", [1, 2, 7, 8, 100])
def test_count_below_equals_searchsorted(count):
    random, choices = np.random.default_rng(count), np.r_[-np.inf, np.arange(20.0), np.inf]
    cuts, values = np.sort(random.choice(choices, count)), random.choice(choices, 20_000)
    np.testing.assert_array_equal(count_below(cuts, values), cuts.searchsorted(values))
