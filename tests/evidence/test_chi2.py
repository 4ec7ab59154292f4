import numpy as np
import pytest
from sklearn.metrics.pairwise import additive_chi2_kernel
from sklearn.svm import SVC

import demur
from demur.evidence import kernels
from demur.evidence.base import Examples
from demur.evidence.chi2 import chi2_kernel, fit_chi2
from demur.evidence.kernels import Chi2Kernel, Kernel
from demur.evidence.margins import margins
from demur.evidence.svm import SvmLearner
from demur.setting import Setting


def histograms(classes, width=30):
    random, truth = np.random.default_rng(0), np.arange(90) % classes
    counts = random.poisson(random.uniform(0, 3, (classes, width))[truth])
    return counts / counts.sum(axis=1, keepdims=True), truth


def built(kind, text, classes):
    plan = demur.parse(text)
    return kind(plan.evidence[0].steps[0], Setting(plan, tuple("ABCD"[:classes])))


def reference_kernel(features, known, cuts=()):
    """Each view's distance over its mean among the pairs of known rows."""
    views = np.split(features, cuts, axis=1)
    distances = [-additive_chi2_kernel(view, view[:known]) for view in views]
    return np.exp(-np.mean([each / each[np.triu_indices(known, 1)].mean() for each in distances], axis=0))


def reference_margins(inputs, truth, strategy, **options):
    def decided(labels):
        machine = SVC(C=5, decision_function_shape="ovo", **options).fit(inputs[:60], labels[:60])
        return machine.decision_function(inputs[60:]).T

    if strategy == "ovr":
        return np.array([decided(truth == each) for each in np.unique(truth)])
    return decided(truth) if truth.max() > 1 else -decided(truth)[None]


def own_margins(kernel, features, truth):
    state, examples = kernel.fit(Examples(features[:70], truth[:70], None))
    machines = kernel.finish(state, kernel.train(examples.take(np.arange(60))))
    return state, margins(machines, kernel.inputs(machines, features[60:]))


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("strategy", ["ovo", "ovr"])
def test_margins_equal_scikit_learns_on_a_precomputed_kernel(classes, strategy):
    features, truth = histograms(classes)
    kernel = built(Chi2Kernel, f"evidence svm with kernel=chi2, C=5, strategy={strategy}\n", classes)
    matrix = reference_kernel(features, 70)[:, :60]
    found = own_margins(kernel, features, truth)[1]
    # libsvm stops within 1e-3 of the optimum, by a path that the last digits of the kernel can change.
    assert found == pytest.approx(reference_margins(matrix, truth, strategy, kernel="precomputed"), abs=2e-3)


@pytest.mark.parametrize("name", ["linear", "rbf"])
@pytest.mark.parametrize("strategy", ["ovo", "ovr"])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("one_product", [True, False])
def test_one_product_gives_the_same_margins_as_libsvms_own(name, strategy, classes, one_product, monkeypatch):
    features, truth = histograms(classes)
    monkeypatch.setattr(kernels, "_MOST_ROWS", 70 if one_product else 69)
    kernel = built(Kernel, f"evidence svm with kernel={name}, C=5, gamma=0.5, strategy={strategy}\n", classes)
    state, found = own_margins(kernel, features * 8, truth)
    assert ("rows" in state) == one_product
    assert found == pytest.approx(reference_margins(features * 8, truth, strategy, kernel=name, gamma=0.5), abs=2e-3)


@pytest.mark.parametrize("unit", [1, 1e-60, 1e60])
def test_a_view_counts_the_same_in_any_unit(unit):
    features = histograms(3)[0]
    expected, scaled = reference_kernel(features, 60, [10]), features * np.repeat([unit, 1], [10, 20])
    state, matrix = fit_chi2(scaled[:60], [10, 20], None)
    assert np.vstack([matrix, chi2_kernel(state, scaled[60:])]) == pytest.approx(expected, abs=1e-6)


def test_a_given_gamma_multiplies_the_plain_distance():
    features = histograms(3)[0]
    assert fit_chi2(features, [30], 2.0)[1] == pytest.approx(np.exp(2 * additive_chi2_kernel(features)), abs=1e-6)


def test_joined_views_are_told_apart():
    text = "features a = pixels with size=3\nfeatures b = columns\nevidence svm using b + a with kernel=chi2\n"
    features, truth = histograms(2)
    examples = built(Chi2Kernel, text, 2).fit(Examples(features, truth, None))[1]
    assert examples.features == pytest.approx(reference_kernel(features, 90, [21]), abs=1e-6)


def test_histograms_are_not_standardised():
    assert demur.parse("evidence svm with kernel=chi2\n").evidence[0].steps[0].scale == "none"
    with pytest.raises(demur.PolicyError, match="standardised features are negative"):
        demur.parse("evidence svm with kernel=chi2, scale=standard\n")


def test_negative_features_stop_training_and_make_a_new_row_invalid():
    features, truth = histograms(2)
    learner = built(SvmLearner, "features counts = columns\nevidence svm with kernel=chi2\n", 2)
    state = learner.fit(Examples(features, truth, None))
    features[1, 4] = -0.5
    assert learner.weigh(state, features[:3]).status.faults.invalid.tolist() == [False, True, False]
    with pytest.raises(demur.PolicyError, match=r"`counts` has negative values, down to -0\.5"):
        learner.fit(Examples(features, truth, None))
