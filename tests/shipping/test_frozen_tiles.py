"""The frozen models of tiles. Mend the code, never these files."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import demur
from demur.shipping.manifest import FORMAT_VERSION
from tests.shipping.freeze import FROZEN
from tests.shipping.freeze_tiles import STUDIES, decided, fit


@pytest.mark.parametrize(
    "path", sorted(FROZEN.glob("*/tiles/*.demur")), ids=lambda path: f"{path.parts[-3]}/{path.stem}"
)
def test_a_frozen_model_of_tiles_decides_as_it_did(path, tmp_path):
    demur.load(path).save(again := tmp_path / "again.demur")
    for each in (path, again):
        found = decided(demur.load(each), path.with_name("image.png"))
        assert_frame_equal(found, pl.read_csv(path.with_suffix(".csv"), schema=found.schema))


@pytest.mark.parametrize("name", STUDIES)
def test_each_is_frozen_and_is_saved_as_it_is_in_memory(name, tmp_path):
    folder, model = FROZEN / f"format-{FORMAT_VERSION}/tiles", fit(name)
    assert (folder / f"{name}.demur").exists()
    model.save(path := tmp_path / "model.demur")
    assert_frame_equal(*(decided(each, folder / "image.png") for each in (model, demur.load(path))), check_exact=True)
