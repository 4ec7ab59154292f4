import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from sklearn.svm import SVC

import demur
from demur.evidence.margins import one_versus_one, own_margins, svm_margins
from tests.evidence.fitting import fitted
from tests.study.samples import blobs


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize("classes", ["AB", "ABC", "ABCDE"])
def test_margins_are_scikit_learns_and_positive_for_the_first_class(kernel, classes):
    frame = blobs(150, classes, gap=4, features=5)
    features, labels = frame.drop("label").to_numpy() + 100, frame["label"].to_numpy()
    svc = SVC(kernel=kernel, decision_function_shape="ovo").fit(features, labels)
    margins, sign = svm_margins(svc, features), -1 if len(classes) == 2 else 1
    np.testing.assert_allclose(margins, sign * svc.decision_function(features).reshape(150, -1), atol=1e-7)
    assert margins[labels == "A", 0].mean() > 0 > margins[labels == "B", 0].mean()


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize("classes", ["AB", "ABCDE"])
def test_the_margins_of_one_class_are_those_of_its_pairs(kernel, classes):
    frame = blobs(150, classes, features=5)
    features = frame.drop("label").to_numpy()
    svc = SVC(kernel=kernel).fit(features, frame["label"].to_numpy())
    for place, name in enumerate(classes):
        entered = np.flatnonzero([name in pair for pair in combinations(classes, 2)])
        found = own_margins(one_versus_one(svc), features, place, entered)
        np.testing.assert_allclose(found.T, svm_margins(svc, features)[:, entered], atol=1e-12)


def test_the_pairs_of_many_classes_are_weighed_a_few_rows_at_a_time():
    frame = blobs(1200, [f"c{place}" for place in range(400)])
    model = demur.fit("policy p = argmax betP", data=frame)
    tracemalloc.start()
    model.apply(frame[:192])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300e6  # One array of all their margins is 123 MB, and several are needed at once.


def source(features, first, second, state, printed):
    """The masses of one binary machine: on its first side, on its second, and on Θ."""
    both = first | second
    margins = SVC(gamma=0.3, tol=1e-3).fit(features[both], ~first[both]).decision_function(features) * -1
    own = margins[both]
    positive, negative = (abs(own[side]).sum() / (len(own) if printed else side.sum()) for side in (own >= 0, own < 0))
    half, sharpness = (1, 1) if printed else (0.5, state["sharpness"])
    tail = half * np.exp(-abs(margins) * sharpness / np.where(margins >= 0, positive, negative))
    share, reliability = np.where(margins >= 0, 1 - tail, tail), state["reliability"]
    return np.column_stack([reliability * share, reliability * (1 - share), np.full(len(share), 1 - reliability)])


@pytest.mark.parametrize("classes", ["AB", "ABC"])
@pytest.mark.parametrize("strategy", ["ovo", "ovr"])
@pytest.mark.parametrize(
    ("mass", "rule"),
    [("printed", "dempster"), *(("continuous", rule) for rule in ("dempster", "conjunctive", "yager", "pcr6", "dsmc"))],
)
def test_fused_masses_are_the_formulas_fused_source_by_source(classes, strategy, mass, rule):
    frame = blobs(90, classes)
    masses, state = fitted(f"svm with scale=none, gamma=0.3, strategy={strategy}, mass={mass}, combine={rule}", frame)
    features, labels = frame.drop("label").to_numpy(), frame["label"].to_numpy()
    sides = list(combinations(classes, 2))
    if strategy == "ovr":
        sides = [(name, "|".join(classes.replace(name, ""))) for name in classes]
    sources = [
        demur.Masses(
            source(features, labels == one, np.isin(labels, other.split("|")), state, mass == "printed"),
            [one, other, "Θ"],
            list(classes),
        )
        for one, other in sides
    ]
    expected = demur.combine(sources, rule=rule)
    assert 0.7 < state["reliability"] < 1
    for element in set(expected.focal) - {"∅"}:
        # The solver stops within its tolerance, at a point that depends on which side is first.
        np.testing.assert_allclose(masses.mass(element), expected.mass(element), atol=0.01)
    np.testing.assert_allclose(masses.conflict, expected.conflict, atol=0.01)
