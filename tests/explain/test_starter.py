import json

import numpy as np
import polars as pl
import pytest

from demur.api.programs import open_program
from demur_dsl.errors import DemurError

RANDOM = np.random.default_rng(0)
TRUTH = np.arange(180) % 3
SIGNAL = TRUTH + RANDOM.normal(0, 0.2, 180)


@pytest.fixture
def start(demur, tmp_path):
    """Writes a study in a folder of its own, runs and tests it, and gives its plan."""

    def run(columns, *options):
        pl.DataFrame(columns).write_csv(tmp_path / "my rows.csv")
        demur("init", "deep/er", "--from", "my rows.csv", *options)
        demur("run", "deep/er/study.policy", "--out", "out", "--jobs", 1)
        assert "1 passed" in demur("test", "deep/er/study.policy")
        return open_program(tmp_path / "deep/er/study.policy")[0].plan

    return run


def test_a_table_with_every_kind_of_column(start, tmp_path):
    names = ['a "b"', "Ripple 45°", "then"]
    plan = start(
        {
            "n": range(180),
            "patient_id": np.arange(180) // 45,
            "remark": [f"seen {row}" for row in range(180)],
            "kind of bed": np.array(names)[TRUTH],
            "code": TRUTH * 10,
            "width (mm)": SIGNAL,
            **{f"band{band}": RANDOM.normal(size=180) for band in range(4)},
            "sparse": [None if row % 2 else row / 7 for row in range(180)],
        }
    )
    loader = plan.data[0].loader
    assert (loader.path, loader.label, loader.group) == ("../../my rows.csv", "kind of bed", "patient_id")
    assert plan.features[0].extractor.patterns == ("width (mm)", "band*")
    assert (list(plan.class_names), plan.study.count) == (names, 4)
    results = json.loads((tmp_path / "out/results.json").read_text("utf-8"))
    assert results["policies"]["plain"]["metrics"]["accuracy"]["value"] > 0.7


def test_probabilities_are_the_evidence(start):
    shares = RANDOM.dirichlet(np.ones(3), 180).T
    plan = start({"y_true": TRUTH, "x": SIGNAL, **{f"p{place}": shares[place] for place in range(3)}})
    assert (plan.evidence[0].steps[0].op, plan.evidence[0].steps[0].pattern) == ("probabilities", "p*")


def test_a_tiny_table_with_a_rare_class(start):
    plan = start({"c": list("xxxyyyz"), "a": [1.0, 2, 3.5, 7, 8, 9, 4]}, "--label", "C")
    assert (plan.class_names, plan.study.count) == (("x", "y"), 3)
    assert [policy.name for policy in plan.policies] == ["plain", "sure"]


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"a": SIGNAL, "b": -SIGNAL}, [], "no column looks like labels"),
        ({"a": SIGNAL, "b": TRUTH}, ["--label", "a"], "180 different values"),
        ({"a": SIGNAL, "kind": TRUTH}, ["--label", "kin"], "did you mean `kind`"),
        ({"a": ["word"] * 180, "label": TRUTH}, [], "`a` is text"),
    ],
)
def test_a_table_that_makes_no_study_says_why(start, tmp_path, columns, options, message):
    with pytest.raises(DemurError, match=message):
        start(columns, *options)
    assert not (tmp_path / "deep/er/study.policy").exists()


@pytest.mark.parametrize(("name", "label"), [("glass.arff", "Type"), ("sonar.csv", "61"), ("segment.arff", "class")])
def test_public_tables(demur, shared, tmp_path, name, label):
    demur("init", "--from", shared / "data/tables" / name)
    assert open_program(tmp_path / "study.policy")[0].plan.data[0].loader.label == label
    assert demur("check", "study.policy", "--data-dir", ".").startswith("ok")
