import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import demur
from demur.api.programs import open_program
from demur.study.run import run_study
from demur.verification import Scores
from demur.verification.resampling import Resampling, _weights
from tests.conftest import ROOT
from tests.verification.simulation import coverage

pytestmark = pytest.mark.filterwarnings("ignore::demur.DemurWarning")
DATA = 'data dev  = trials "dev.csv"\ndata test = trials "test.csv"\n'
EXAMPLE = f"""{DATA}
policy balanced = threshold at eer
policy strict   = threshold at far 1%
policy review   = trisect by score with far=0.1%, frr=1%
"""


def scores(name, column="score"):
    table = pl.read_csv(f"{name}.csv")
    return Scores(*(table.filter((pl.col("claimed") == pl.col("true")) == kind)[column] for kind in (True, False)))


def test_run_fit_and_apply_agree_with_thresholds_fixed_on_dev(folder, cli):
    Path("study.policy").write_text(EXAMPLE)
    assert "balanced, dev" in cli("run", "study.policy", "--out", "out").stdout
    found = json.loads(Path("out/results.json").read_text())["policies"]
    dev, test = scores("dev"), scores("test")
    chosen = {
        "balanced": [dev.at_eer()] * 2,
        "strict": [dev.at_far(0.01)] * 2,
        "review": [dev.at_far(0.001), dev.at_frr(0.01)],
    }
    for name, (accept, refuse) in chosen.items():
        for rates, side in ((found[name]["dev"], dev), (found[name]["metrics"], test)):
            assert rates["far"]["count"] == side.at(accept.threshold).false_accepts
            assert rates["frr"]["count"] == side.at(refuse.threshold).false_rejects
            assert rates["eer"]["value"] == pytest.approx(side.at_eer().hter)
            assert all(rates[each]["low"] <= rates[each]["value"] < rates[each]["high"] for each in found[name]["dev"])
    page = Path("out/report.html").read_text()
    assert all(title in page for title in ("far on dev", "genuine accepted", "hter on test", "score: similarity"))

    cli("fit", "study.policy", "--policy", "review", "--out", "model.demur")
    pl.read_csv("test.csv").drop("other").insert_column(2, pl.lit("x").alias("probe")).write_csv(
        "bob", separator=" ", include_header=False
    )
    applied = pl.read_csv(cli("apply", "model.demur", "bob").stdout.encode())
    studied = pl.read_csv("out/decisions.csv").filter(policy="review")
    assert applied["outcome", "decision", "reason"].equals(studied["outcome", "decision", "reason"])
    assert set(applied["decision"]) == {"genuine", "impostor", None}


def test_costs_sweeps_fusion_and_a_cascade(folder):
    study = demur.run(f"""{DATA}
evidence both = combine score, other by pcr6
policy one = threshold at eer using score
policy fused = threshold at eer
policy odds = argmax betP
policy costly = threshold at cost using other with false_accept=10, prior=0.2
policy swept = threshold at far each [1%, 10%] using other
policy staged = trisect by score using score with far=0.1%, frr=0% then when boundary (threshold at eer using other)
""")
    hter = {name: each.metrics["hter"].value for name, each in study.policies.items()}
    assert max(hter["fused"], hter["odds"]) < hter["one"]
    dev = scores("dev", "other")
    assert [*study["costly"].learned.values()] == [[pytest.approx(dev.at_cost(8 / 8.2).threshold)]]
    assert [study[f"swept[far={rate}%]"].dev["far"].count for rate in (1, 10)] == [12, 120]
    staged = study.decisions().filter(policy="staged")["reason"]
    assert {reason.partition("=")[0] for reason in staged} == {"score", "other"}
    assert (study["staged"].metrics["deferred"].value, study["staged"].metrics["eer"].value) == (0, None)


def test_the_test_scores_move_no_threshold_and_a_shift_is_flagged(folder):
    before = demur.run(EXAMPLE)
    pl.read_csv("test.csv").with_columns(pl.col("score") + 2).write_csv("test.csv")
    after = demur.run(EXAMPLE)
    assert all(after[name].learned == policy.learned for name, policy in before.policies.items())
    assert (before["balanced"].diverges, "far" in after["balanced"].diverges) == ([], True)


@pytest.mark.parametrize("study", ["", "study holdout 40% with repeats=2"])
def test_one_file_is_split_by_people(folder, study):
    program, _ = open_program(f'data trials "dev.csv"\npolicy p = threshold at eer\n{study}', None, None)
    table, folds = pl.read_csv("dev.csv"), [each.fold for each in run_study(program, Path()).tested]
    assert len(folds) == (2 if study else 5)
    for fold in folds:
        dev, test = ({*table["claimed"][side.rows], *table["true"][side.rows]} for side in (fold.train, fold.test))
        assert (len(dev & test), len(dev | test)) == (0, 40)


def test_resampled_counts_are_those_of_weighing_each_trial():
    random = np.random.default_rng(0)
    (claimed, true), chosen = random.integers(0, 9, (2, 300)), random.random(300) < 0.4
    weights = _weights(9, 5)
    slow = sum(weights[a] * (1 if a == b else weights[b]) for a, b in zip(claimed[chosen], true[chosen], strict=True))
    np.testing.assert_allclose(Resampling(claimed, true, 9, 5).count(chosen), slow)


def test_intervals_hold_the_truth_where_binomial_ones_do_not():
    held = coverage(60, 50, 25)
    assert held.pop("binomial far") < 0.7
    assert min(held.values()) >= 0.9


def test_the_specs(shared):
    bob = demur.run(ROOT / "specs/bob.policy", data_dir=shared / "data")
    for policy in (bob["balanced"], bob["published"]):
        found = [
            (side[name].count, side[name].total) for side in (policy.dev, policy.metrics) for name in ("far", "frr")
        ]
        assert found == [(31, 495), (28, 451), (27, 479), (29, 473)]
    xm2vts = demur.run(ROOT / "specs/xm2vts.policy", data_dir=shared / "data")
    assert xm2vts["second"].versus_baseline["hter"].significant
    assert xm2vts["fused"].metrics["eer"].value < xm2vts["first"].metrics["eer"].value
