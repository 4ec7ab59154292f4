"""The gallery: every spec is listed and tidy, those that need no files run, and those on tables meet their aims."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import demur
from demur.data.loading import load

pytestmark = pytest.mark.filterwarnings("ignore::demur.DemurWarning")

FOLDER = Path(__file__).parents[1] / "specs"
SPECS = {path.stem: path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.policy"))}


@pytest.fixture
def figures(shared):
    def run(name):
        policies = demur.run(FOLDER / f"{name}.policy", data_dir=shared / "data").policies
        return {name: {key: each.value for key, each in policy.metrics.items()} for name, policy in policies.items()}

    return run


def test_the_index_lists_every_spec_once():
    listed = re.findall(r"\]\(([\w-]+)\.policy\)", (FOLDER / "README.md").read_text(encoding="utf-8"))
    assert sorted(listed) == sorted(SPECS)


def test_every_spec_is_formatted(cli):
    cli("fmt", "--check", *FOLDER.glob("*.policy"))


@pytest.mark.parametrize("name", [name for name, text in SPECS.items() if "--data-dir" not in text])
def test_a_spec_that_needs_no_files_runs(name, tmp_path):
    comparison = demur.run(FOLDER / f"{name}.policy", out=tmp_path)
    assert max(policy.metrics["accuracy"].value for policy in comparison.policies.values()) > 0.7
    assert (tmp_path / "report.html").exists()


def test_the_sentence_runs_on_segment(figures):
    assert "reject by bel then argmax betP over D^Θ with specificity 2..6, r=0.7" in SPECS["segment"]
    assert 0 < figures("segment")["card"]["imprecise"] < 0.5


def test_novelty_finds_unknown_letters(figures):
    found = figures("open-set")["novelty"]
    assert found["unknown_rejected"] >= 0.8
    assert 0.04 <= found["rejected"] <= 0.06


def test_cascades_keep_the_accuracy_at_a_fifth_of_the_cost(figures):
    found = figures("digits-views")
    for name in ("staged", "thrifty"):
        assert found[name]["accuracy"] >= found["everything"]["accuracy"] - 0.01
        assert found[name]["cost"] <= 0.2 * found["everything"]["cost"]


@pytest.mark.parametrize("data", ["builtin wine", "builtin digits", 'table "segment.arff" with label=class'])
def test_the_default_evidence_is_as_accurate_as_a_plain_svc(data, request):
    folder = request.getfixturevalue("shared") / "data/tables" if "arff" in data else Path()
    text = f"data {data}\npolicy plain = argmax betP"
    rows = load(demur.parse(text), folder).datasets["all"]
    features = rows.table.numbers([column for column in rows.table.columns if column != rows.label])[0]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    plain = np.mean(cross_val_score(make_pipeline(StandardScaler(), SVC()), features, rows.truth, cv=folds))
    assert demur.run(text, data_dir=folder)["plain"].metrics["accuracy"].value >= plain - 0.015
