import numpy as np
import polars as pl
import pytest
import skops.io
from sklearn.ensemble import BaggingClassifier, GradientBoostingClassifier, HistGradientBoostingClassifier
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import demur
from demur.evidence.classifier import classifiers
from demur.shipping.estimators import load_estimator
from tests.shipping.rows import make_rows

pytestmark = pytest.mark.filterwarnings("ignore")

ROWS = make_rows(60, seed=0).select(pl.col("^x_.*$").round().clip(0, 3), "label")
X, Y = ROWS.drop("label").to_numpy(), ROWS["label"].to_numpy()
WRAPPERS = {"StackingClassifier", "VotingClassifier", "SelfTrainingClassifier"}
SMALL = {"n_estimators": 2, "max_iter": 3, "Cs": 2}
VARIANTS = [
    "KNeighborsClassifier with algorithm=ball_tree, metric=manhattan",
    "CalibratedClassifierCV with method=isotonic",
    "MLPClassifier with solver=sgd, max_iter=3, early_stopping=true",
    "SGDClassifier with loss=log_loss",
    "SGDClassifier with loss=huber",
    "SGDClassifier with loss=modified_huber, average=true",
    "SVC with probability=true, kernel=poly, class_weight=balanced",
    "LabelSpreading with kernel=knn",
    "BaggingClassifier with max_features=2, n_estimators=2",
    "HistGradientBoostingClassifier with max_iter=2, min_samples_leaf=2, early_stopping=true",
    "LinearDiscriminantAnalysis with solver=eigen, shrinkage=0.1",
]


def small(name):
    options = [f"{key}={value}" for key, value in SMALL.items() if key in classifiers()[name]().get_params()]
    return f"{name} with {', '.join(options)}" if options else name


def fit(classifier, rows=ROWS):
    options = f"{',' if ' with ' in classifier else ' with'} scale=none"
    return demur.fit(f"evidence classifier {classifier}{options}\npolicy p = argmax betP", data=rows)


@pytest.mark.parametrize("classifier", [*map(small, sorted(classifiers().keys() - WRAPPERS)), *VARIANTS])
@pytest.mark.parametrize("rows", [ROWS, ROWS.filter(pl.col("label") != "cat")], ids=["three", "two"])
def test_every_classifier_survives_saving(classifier, rows, tmp_path):
    (model := fit(classifier, rows)).save(path := tmp_path / "m.demur")
    assert demur.load(path).apply(rows).to_frame().equals(model.apply(rows).to_frame())


@pytest.mark.parametrize("name", sorted(WRAPPERS))
def test_the_other_classifiers_are_refused_at_once(name):
    with pytest.raises(demur.PolicyError, match="built from other estimators"):
        fit(name)


def test_what_would_not_open_is_not_written(tmp_path):
    with pytest.raises(demur.InputError, match="cannot be saved with these options"):
        fit("HistGradientBoostingClassifier with max_iter=1, categorical_features=[0]").save(tmp_path / "m.demur")
    assert not list(tmp_path.iterdir())


def test_rows_that_an_estimator_refuses_get_a_message_and_huge_ones_a_decision():
    with pytest.raises(demur.PolicyError, match="`RadiusNeighborsClassifier` cannot score these rows"):
        fit("RadiusNeighborsClassifier").apply([[50, 50, 50, 50]])
    assert fit("DecisionTreeClassifier").apply([[1e200, 0, 0, 0]]).outcome.tolist() == ["decided"]


def reopened(estimator):
    import sklearn

    return load_estimator(skops.io.dumps(estimator), sklearn.__version__)


@pytest.mark.parametrize("extra", [FunctionTransformer(), np.sqrt, print])
def test_a_type_off_the_list_is_refused(extra):
    (tree := DecisionTreeClassifier().fit(X, Y)).extra = extra
    with pytest.raises(demur.InputError, match="not among the types that Demur trusts"):
        reopened(tree)


@pytest.mark.parametrize(
    ("estimator", "array", "value"),
    [
        (DecisionTreeClassifier(), lambda each: each.tree_.children_left, 10**6),
        (DecisionTreeClassifier(), lambda each: each.tree_.children_right, 0),
        (DecisionTreeClassifier(), lambda each: each.tree_.feature, 4),
        (BaggingClassifier(n_estimators=1, max_features=2), lambda each: each.estimators_[0].tree_.feature, 3),
        (GradientBoostingClassifier(n_estimators=1), lambda each: each.estimators_[0, 1].tree_.feature, -1),
        (HistGradientBoostingClassifier(max_iter=1), lambda each: each._predictors[0][0].nodes["left"], 999),
        (SVC(), lambda each: each._n_support, 999),
    ],
)
def test_an_index_out_of_bounds_is_refused_before_it_is_followed(estimator, array, value):
    assert reopened(estimator.fit(X, Y)).predict(X).tolist() == estimator.predict(X).tolist()
    array(estimator)[0] = value
    with pytest.raises(ValueError, match="indices or sizes that do not fit"):
        reopened(estimator)


def test_another_scikit_learn_is_judged_by_the_probes(edited):
    def older(manifest, _):
        manifest["models"]["evidence e"]["estimator"]["$estimator"]["version"] = "1.0"

    def older_and_different(manifest, members):
        older(manifest, members)
        manifest["models"]["evidence e"]["estimator"]["$estimator"]["answers"] = [[1, 0, 0]] * 16

    assert demur.load(edited("forest", older)).name == "p"
    with pytest.raises(demur.InputError, match=r"saved under scikit-learn 1\.0, .* install scikit-learn==1\.0"):
        demur.load(edited("forest", older_and_different))
