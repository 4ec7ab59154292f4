from io import StringIO

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import demur
from demur.evidence.logistic import LogisticLearner
from demur.shipping import streaming
from demur.shipping.applying import way_of
from demur.shipping.ways import Options
from tests.shipping.rows import make_rows

STUDY = """
data table "train.csv"
param t = 0.5
features early = columns "x_0", "x_1"
features late = columns "x_2", "x_3"
evidence first = logistic using early
evidence second = logistic using early + late
policy staged = reject by betP using first below t then argmax betP using second
policy hopeless = reject by betP using first below auto then argmax betP using first
tune hopeless to maximise u65 subject to error <= 0%, rejected <= 1%
"""
NEW = make_rows(50, seed=1)


@pytest.fixture
def model(tmp_path):
    make_rows(150, seed=0).write_csv(tmp_path / "train.csv")
    NEW.write_csv(tmp_path / "new.csv")
    (tmp_path / "s.policy").write_text(STUDY)
    (model := demur.fit(tmp_path / "s.policy", "staged", params={"t": 0.7})).save(tmp_path / "m.demur")
    return model


def streamed(model, *paths):
    return pl.concat(way_of(model.fitted, Options()).stream(list(map(str, paths)), lambda done: None))


def test_fit_then_apply_gives_the_decisions_in_memory_in_any_order_of_columns(cli, model, tmp_path):
    said = cli("fit", "s.policy", "--policy", "staged", "--set", "t=0.7", "--out", "cli.demur").stdout
    assert "150 rows of train.csv" in said
    assert (tmp_path / "cli.demur").read_bytes() == (tmp_path / "m.demur").read_bytes()
    shuffled = NEW.select(NEW.columns[::-1]).write_csv()
    found = pl.read_csv(StringIO(cli("apply", "cli.demur", "new.csv", "-", stdin=shuffled).stdout))
    assert found.columns == ["row", "id", "outcome", "decision", "score", "reason"]
    assert_frame_equal(found.drop("id"), model.apply(pl.concat([NEW, NEW])).to_frame(), abs_tol=1e-9, rel_tol=0)
    assert found["id"].to_list() == NEW["id"].to_list() * 2


def test_a_missing_column_is_named_before_any_output(cli, model, tmp_path):
    NEW.drop("x_3").write_csv(tmp_path / "short.csv")
    done = cli("apply", "m.demur", "new.csv", "short.csv", status=2)
    assert (done.stdout, done.stderr) == ("", "error: short.csv: there is no column `x_3`, which the model needs\n")


def test_an_infeasible_goal_is_said_and_recorded(cli, model, tmp_path):
    done = cli("fit", "s.policy", "--policy", "hopeless", "--out", "h.demur")
    goal = demur.load(tmp_path / "h.demur").goal
    assert not goal.feasible
    assert "is NOT met" in done.stderr
    assert f"error {goal.reached['error']:.4g}" in done.stdout


def test_an_input_is_never_replaced(cli, model):
    assert "is left as it is" in cli("fit", "s.policy", "--policy", "staged", "--out", "train.csv", status=2).stderr
    assert "this is an input" in cli("apply", "m.demur", "new.csv", "--out", "m.demur", status=2).stderr


def test_batches_change_nothing_and_a_bad_row_is_invalid(model, tmp_path, monkeypatch):
    rows = NEW.with_columns(NEW["x_0"].cast(pl.String).scatter([9, 30], ["oops", None]))
    rows.write_csv(path := tmp_path / "bad.csv")
    monkeypatch.setattr(streaming, "_MOST_ROWS", 7)
    with pytest.warns(demur.DemurWarning, match=r"bad.csv:11: column `x_0` is not a number; .* so are 1 more"):
        found = streamed(model, path)
    assert_frame_equal(found.drop("id"), model.apply(path).to_frame(), abs_tol=1e-12, rel_tol=0)
    assert found.filter(outcome="invalid")["row"].to_list() == [9, 30]


def test_files_with_other_ids_or_no_rows_share_one_header(model, tmp_path):
    NEW.head(2).drop("id").write_csv(bare := tmp_path / "bare.csv")
    NEW.head(0).write_csv(empty := tmp_path / "empty.csv")
    assert streamed(model, bare, empty, tmp_path / "new.csv")["id"].to_list() == [None, None, *NEW["id"]]
    assert streamed(model, empty).shape == (0, 6)


def test_late_evidence_is_worked_out_only_for_the_rows_that_reach_it(model, tmp_path, monkeypatch):
    shapes, weigh = [], LogisticLearner.weigh
    monkeypatch.setattr(LogisticLearner, "weigh", lambda *given: shapes.append(given[2].shape) or weigh(*given))
    decided = len(streamed(model, tmp_path / "new.csv").filter(outcome="decided"))
    assert 0 < decided < 50
    assert shapes == [(50, 2), (decided, 4)]
