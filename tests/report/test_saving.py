import json

import polars as pl
import pytest

import demur
from demur.report import saving

FILES = {"results.json", "decisions.csv", "report.html"}
FILES |= {f"{table}.{suffix}" for table in ("comparison", "answers") for suffix in ("md", "csv", "tex")}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_two_runs_write_the_same_bytes(cli, tmp_path):
    rows = [f"{'ab'[n % 2]},{n / 40},{1 - n / 40}" for n in range(40)]
    (tmp_path / "rows.csv").write_text("\n".join(["label,p_a,p_b", *rows]))
    (tmp_path / "small.policy").write_text(
        'data table "rows.csv" with label=label\nevidence probabilities "p_*"\n'
        "policy sure = reject by betP below each 0.5..1 step 0.02 then argmax betP\n"
    )
    assert "report.html" in cli("run", "small.policy").stdout
    cli("run", "small.policy", "--out", "again")
    assert contents(tmp_path / "results" / "small") == contents(tmp_path / "again")
    assert contents(tmp_path / "again").keys() == FILES


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left on device"), demur.InputError)],
)
def test_a_failure_in_the_last_file_keeps_every_earlier_one(
    eight_errors, sweep, tmp_path, monkeypatch, failure, raised
):
    last = eight_errors.save(tmp_path)[-1]
    before, write = contents(tmp_path), saving._write_text

    def failing(text, file):
        write(text, file)
        if last.stem in file.name.rpartition("/")[2] and file.name.endswith(last.suffix):
            raise failure

    monkeypatch.setattr(saving, "_write_text", failing)
    with pytest.raises(raised):
        sweep.save(tmp_path)
    assert contents(tmp_path) == before


def test_the_files_of_a_sweep_agree(sweep, tmp_path):
    sweep.save(tmp_path)
    decisions, answers, comparison = (
        pl.read_csv(tmp_path / f"{name}.csv") for name in ("decisions", "answers", "comparison")
    )
    cell = ["policy", "truth", "outcome", "decision"]
    assert decisions.columns == ["policy", "repeat", "fold", "row", "truth", "outcome", "decision", "score", "reason"]
    assert decisions.drop("score").rows() == sweep.decisions().drop("score").rows()
    assert set(decisions.group_by(cell).len().rows()) == set(answers.rows())
    assert comparison["error_high"].to_list() == [each.metrics["error"].high for each in sweep.policies.values()]
    assert comparison.filter("front")["policy"].to_list() == sweep.results.front
    assert json.loads((tmp_path / "results.json").read_bytes()) == sweep.to_dict()


def test_sweeps_are_left_out_of_decisions_that_would_be_too_long(sweep, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "MOST_DECISIONS", 1000)
    with pytest.warns(demur.DemurWarning, match="leaves out the 100 swept policies"):
        sweep.save(tmp_path)
    assert pl.read_csv(tmp_path / "decisions.csv")["policy"].to_list() == ["plain"] * 120
    assert b"leaves out the 100 swept policies" in contents(tmp_path)["report.html"]


def test_with_only_sweeps_left_out_decisions_keep_their_header(noisy, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "MOST_DECISIONS", 10)
    with pytest.warns(demur.DemurWarning, match="leaves out"):
        noisy("policy sure = reject by betP below each [0.5, 0.6] then argmax betP").save(tmp_path)
    assert contents(tmp_path)["decisions.csv"] == b"policy,repeat,fold,row,truth,outcome,decision,score,reason\n"
