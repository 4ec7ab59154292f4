import numpy as np
import polars as pl
import pytest

from tests.verification.simulation import trials


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with `dev.csv` and `test.csv`: other people in each, and two systems' scores."""
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(("dev", "test")):
        random = np.random.default_rng(seed)
        columns = trials(random, 30, 10, prefix=name)
        other = 2.5 * (columns["claimed"] == columns["true"]) + random.normal(size=len(columns["score"]))
        pl.DataFrame({**columns, "other": other}).write_csv(tmp_path / f"{name}.csv")
    return tmp_path
