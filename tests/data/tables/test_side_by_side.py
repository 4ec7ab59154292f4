"""Several files of masses, whose batches end on different rows."""

import numpy as np
import polars as pl
import pytest

import demur
from demur.api import sources
from demur.data.mass_files import Layout, read_sources
from demur.data.tables import decoding, reading

FOCAL = ["A", "B|C", "A|B", "Θ"]


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(reading, "BLOCK_BYTES", 1500)
    monkeypatch.setattr(reading, "_OPENING_ROWS", 10)
    monkeypatch.setattr(sources, "_MOST_VALUES", 100)


def test_streamed_decisions_are_those_on_the_whole_sources(saved, small_batches):
    random, paths = np.random.default_rng(0), ["a.csv", "b.csv", "c.parquet"]
    frames = [pl.DataFrame(random.dirichlet(np.ones(4), 1500).round(digits), schema=FOCAL) for digits in (4, 12, 6)]
    frames[0].write_csv(paths[0])
    # One block of this file is read as text, and the others as numbers.
    frames[1].cast(pl.String).with_columns(A=frames[1]["A"].cast(pl.String).scatter(700, "oops")).write_csv(paths[1])
    frames[2].write_parquet(paths[2])
    frames[1][700, "A"] = np.nan
    policy = demur.Policy("argmax pl over 2^Θ with r=0.6")
    with pytest.warns(demur.DemurWarning, match=r"a\.csv:702: column `A` is not a number"):
        batches = list(sources.decide_on_files(policy, paths, Layout(), "yager", None))
    found, whole = pl.concat(batches), policy.decide(demur.combine(list(map(demur.Masses, frames)), "yager"))
    assert found["row"].to_list() == list(range(1500))
    assert found["decision"].to_list() == whole.decision.tolist()
    np.testing.assert_allclose(found["score"], whole.score)
    assert max(map(len, batches)) <= 100 // len(FOCAL)


def test_short_cells_come_in_bounded_batches(saved, monkeypatch):
    monkeypatch.setattr(decoding, "_PIECE_BYTES", 400)
    monkeypatch.setattr(decoding, "_BLOCK_CELLS", 6000)
    sizes = [len(batch.table) for batch in read_sources([saved("A,B\n" + "1,0\n" * 10_000)], Layout())]
    assert (sum(sizes), max(sizes)) == (10_000, 3000)
