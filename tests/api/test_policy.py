"""The Python API in the hands of a user who has not read its documentation."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import demur
from demur import Masses, Policy, combine, decide, discount, distance

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

HALVES = [[0.5, 0.5]]
M = Masses([[0.6, 0.1, 0.3], [0.1, 0.7, 0.2]], ["A", "B", "Θ"])
LABELS = np.arange(30) % 3
SEEN = Masses(np.eye(3)[LABELS] * 0.7 + 0.1, [0, 1, 2])
SETS = "conformal with coverage=80%"

CARELESS = {
    "no names": lambda: Masses(HALVES),
    "no columns": lambda: Masses([[]], [], ["A", "B"]),
    "too many names": lambda: Masses(HALVES, ["A", "B", "C"]),
    "ragged rows": lambda: Masses([[1, 0], [1]], ["A", "B"]),
    "three axes": lambda: Masses(np.zeros((2, 2, 2)), ["A", "B"]),
    "a text column": lambda: Masses(pl.DataFrame({"id": ["x"], "A": [0.2], "B": [0.8]})),
    "complex values": lambda: Masses(np.array([[0.5 + 1j, 0.5]]), ["A", "B"]),
    "one element twice": lambda: Masses(HALVES, ["A|B", "Θ"]),
    "focal as a count": lambda: Masses(HALVES, 2),
    "focal in no order": lambda: Masses(HALVES, {"A", "B"}),
    "elements as sets": lambda: Masses(HALVES, [{"A"}, {"A", "B"}]),
    "an empty name": lambda: Masses(HALVES, ["A", ""]),
    "classes as a count": lambda: Masses(HALVES, ["A", "B"], 2),
    "classes in one text": lambda: Masses(HALVES, ["A", "B"], "A,B"),
    "overlap as a count": lambda: Masses(HALVES, ["A", "B"], overlap=2).betp("A&B"),
    "an unknown overlap": lambda: Masses(HALVES, ["A", "B"], overlap="free"),
    "a name as a row": lambda: M["A"],
    "an unknown class": lambda: M.bel("Z"),
    "half an element": lambda: M.bel("A|"),
    "an unknown space": lambda: M.betp("A", over="D"),
    "a negative epsilon": lambda: M.dsmp("A", epsilon=-1),
    "epsilon as text": lambda: M.dsmp("A", epsilon="small"),
    "one source and no list": lambda: combine(M),
    "two sources and no list": lambda: combine(M, M),
    "no sources": lambda: combine([]),
    "sources as an array": lambda: combine(np.zeros((2, 2, 3))),
    "sources of unequal length": lambda: combine([M, M[0]]),
    "sources on other classes": lambda: combine([M, SEEN[:2]]),
    "an unknown rule": lambda: combine([M, M], "pcr7"),
    "over as a flag": lambda: combine([M, M], over=True),
    "dsmc on exclusive classes": lambda: combine([M, M], "dsmc", over="2^Θ"),
    "reliability in percent": lambda: discount(M, 90),
    "reliability as text": lambda: discount(M, "high"),
    "discounting an array": lambda: discount(M.values, 0.5),
    "distance to an array": lambda: distance(M, M.values),
    "arguments swapped": lambda: decide(M, "argmax betP"),
    "deciding on an array": lambda: decide("argmax betP", M.values),
    "an empty sentence": lambda: decide("", M),
    "novelty with no features": lambda: decide("reject by novelty above 2 then argmax betP", M),
    "never fitted": lambda: decide(SETS, M),
    "a negative seed": lambda: Policy(SETS, seed=-1).fit(SEEN, LABELS),
    "too few labels": lambda: Policy(SETS).fit(SEEN, LABELS[:5]),
    "labels counted from 1": lambda: Policy(SETS).fit(SEEN, LABELS + 1),
    "one-hot labels": lambda: Policy(SETS).fit(SEEN, np.eye(3)[LABELS]),
    "labels in a wide table": lambda: Policy(SETS).fit(SEEN, pd.DataFrame({"y": LABELS, "z": LABELS})),
    "fitted on other classes": lambda: Policy(SETS).fit(SEEN, LABELS).decide(M),
    "fitted on another overlap": lambda: (
        Policy("argmax betP over D^Θ with r=auto")
        .fit(SEEN, LABELS)
        .decide(Masses(np.eye(3), [0, 1, 2], overlap="at most 2"))
    ),
}


@pytest.mark.parametrize("mistake", CARELESS)
def test_a_careless_call_is_refused_clearly(mistake):
    with pytest.raises(demur.DemurError):
        CARELESS[mistake]()


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(
    "names", [{}, {"classes": ["B", "A"]}, {"focal": ["B", "A"]}], ids=["alone", "classes", "focal"]
)
def test_a_data_frame_binds_by_name(table, names):
    assert Masses(table({"A": [0.2], "B": [0.8]}), **names).betp("B").tolist() == [0.8]


@pytest.mark.parametrize("dtype", ["float64", "Float64"])
def test_a_missing_value_in_a_data_frame_spoils_only_its_row(dtype):
    masses = Masses(pd.DataFrame({"A": [0.2, None], "B": [0.8, 1]}, dtype=dtype))
    assert decide("argmax betP", masses).outcome.tolist() == ["decided", "invalid"]


def test_sources_may_come_from_a_generator():
    np.testing.assert_array_equal(combine(M for _ in range(2)).values, combine([M, M]).values)


def test_the_callers_array_is_neither_changed_nor_followed():
    values = np.array([[0.333, 0.666]])
    masses = Masses(values, ["A", "B"])
    assert values.tolist() == [[0.333, 0.666]]
    values[:] = masses.values[:] = masses.bel("A")[:] = 0
    assert masses.bel("A") == pytest.approx([1 / 3])


@pytest.mark.parametrize(
    "kind", [list, np.float64, pd.Series, pl.Series, pd.Categorical, lambda each: each.astype(str)]
)
def test_integer_classes_take_labels_in_any_container(kind):
    policy = Policy(SETS).fit(SEEN, kind(LABELS))
    assert policy.decide(SEEN[:3]).decision.tolist() == ["0", "1", "2"]


def test_a_fitted_policy_binds_classes_by_name():
    policy = Policy(f"{SETS}, per=class").fit(SEEN, LABELS)
    assert policy.decide(Masses([[0.9, 0.05, 0.05]], [2, 1, 0])).decision.tolist() == ["2"]


@pytest.mark.parametrize(
    "name", ["Ripple 45°", "a(b)", "Theta", "empty", "R&D", "a|b", 'a"b', "a#b", "then", "007", "玫瑰", "cafe\u0301"]
)
def test_odd_class_names(name):
    masses = Masses([[0.5, 0.45, 0.05, 0], [0.9, 0, 0, 0.1]], [name, "x", "y", "Θ"], [name, "x", "y"])
    decisions = decide("argmax pl over 2^Θ with r=0.5", masses)
    assert decisions.sets.tolist() == [[True, True, False], [True, False, False]]
    assert masses.bel(name) == pytest.approx([0.5, 0.9])
    assert [masses.bel(answer)[0] for answer in decisions.decision] == pytest.approx([0.95, 0.5])
    assert Masses(masses.values, masses.focal, masses.classes).focal == masses.focal


def test_only_the_documented_spelling_of_theta_is_no_class():
    assert Masses([[0.2, 0.3, 0.5]], ["alpha", "beta", "theta"]).classes == ("alpha", "beta", "theta")
    assert Masses([[0.2, 0.3, 0.5]], ["alpha", "beta", "Theta"]).classes == ("alpha", "beta")


def test_one_policy_serves_masses_on_different_classes():
    policy = Policy("argmax betP")
    assert [policy.decide(masses).decision[1] for masses in (M, SEEN, M)] == ["B", "1", "B"]
