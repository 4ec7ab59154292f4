"""A model that a released version saved opens, whole, in every later one. Mend the code, never these files."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import demur
from demur.shipping.manifest import FORMAT_VERSION, MIGRATIONS
from tests.shipping import freeze_trials
from tests.shipping.freeze import FROZEN, STUDIES, fit
from tests.shipping.rows import make_rows

pytestmark = pytest.mark.filterwarnings("ignore::demur.DemurWarning")


@pytest.mark.parametrize("path", sorted(FROZEN.glob("*/*.demur")), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_frozen_model_decides_as_it_did(path, tmp_path):
    schema = {"outcome": pl.String, "decision": pl.String, "score": pl.Float64}
    expected = pl.read_csv(path.with_suffix(".csv"), schema=schema)
    demur.load(path).save(again := tmp_path / "again.demur")
    for each in (path, again):
        assert_frame_equal(demur.load(each).apply(path.with_name("rows.csv")).to_frame().select(*schema), expected)


def test_every_format_has_frozen_models_and_a_way_to_the_next():
    assert sorted(MIGRATIONS) == list(range(1, FORMAT_VERSION))
    assert {each.name for each in FROZEN.iterdir()} == {f"format-{each + 1}" for each in range(FORMAT_VERSION)}
    assert {each.stem for each in FROZEN.glob(f"format-{FORMAT_VERSION}/*.demur")} == set(STUDIES)


@pytest.mark.parametrize("name", STUDIES)
def test_a_saved_model_is_the_one_in_memory_and_its_bytes_repeat(name, tmp_path):
    model, rows = fit(name, tmp_path), make_rows(200, seed=2)
    model.save(first := tmp_path / "first.demur")
    fit(name, tmp_path).save(second := tmp_path / "second.demur")
    loaded = demur.load(first)
    assert_frame_equal(loaded.apply(rows).to_frame(), model.apply(rows).to_frame(), check_exact=True)
    assert (loaded.learned, loaded.goal, repr(loaded)) == (model.learned, model.goal, repr(model))
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize("name", freeze_trials.STUDIES)
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_frozen_verifier_decides_as_it_did(version, name):
    path = FROZEN / f"format-{version}/trials/{name}.demur"
    found = freeze_trials.decided(demur.load(path), path.with_name("claims.csv"))
    assert_frame_equal(found, pl.read_csv(path.with_suffix(".csv")))
    assert {"genuine", "impostor"} <= set(found["decision"])
