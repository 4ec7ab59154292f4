"""Decisions in each format that they are written in."""

import zipfile
from pathlib import Path

import polars as pl
import pytest

import demur
from demur.api.sources import decide_on_files
from demur.cli.common import write_decisions
from demur.data import mass_files
from demur.report.formats import workbook

MASSES = "id,cat,007\n=1+1,0.9,0.1\n0042,0.25,0.75\n玫瑰,0.5,0.5\nx,,1\n"
READERS = {
    "o.csv": lambda path: pl.read_csv(path, schema_overrides={"decision": pl.String}),
    "o.tsv": lambda path: pl.read_csv(path, separator="\t"),
    "o.parquet": pl.read_parquet,
    "o.XLSX": pl.read_excel,
}
pytestmark = pytest.mark.filterwarnings("ignore:.*this row is invalid")


def write(source, out):
    policy = demur.Policy("reject by betP below 0.6 then argmax betP")
    write_decisions(decide_on_files(policy, [source], mass_files.Layout(), "dempster", None), Path(out))
    return READERS[out](out)


@pytest.mark.parametrize("out", READERS)
def test_each_format_holds_every_batch_and_text_stays_text(saved, monkeypatch, out):
    monkeypatch.setattr(mass_files, "_BATCH_ROWS", 1)
    assert write(saved(MASSES), out).rows() == [
        (0, "'=1+1" if out.endswith("sv") else "=1+1", "decided", "cat", 0.9, "argmax betP"),
        (1, "0042", "decided", "007", 0.75, "argmax betP"),
        (2, "玫瑰", "rejected", None, None, "betP=0.5 < 0.6"),
        (3, "x", "invalid", None, None, "column `cat` is missing"),
    ]


@pytest.mark.parametrize("out", ["o.csv", "o.parquet"])
def test_no_rows_still_give_the_columns(saved, out):
    written = write(saved("cat,dog\n"), out)
    assert (written.columns, written.height) == (["row", "outcome", "decision", "score", "reason"], 0)


def test_a_workbook_holds_no_formula(saved):
    write(saved(MASSES), "o.XLSX")
    with zipfile.ZipFile("o.XLSX") as book:
        sheet = book.read("xl/worksheets/sheet1.xml")
    assert b"=1+1" in sheet
    assert b"<f>" not in sheet


@pytest.mark.parametrize(("limit", "message"), [("MAX_ROWS", "holds 3 rows"), ("MAX_CELL", "over Excel's 3 char")])
def test_what_a_sheet_cannot_hold_is_refused_and_leaves_no_file(saved, monkeypatch, limit, message):
    monkeypatch.setattr(workbook, limit, 3)
    with pytest.raises(demur.TooLargeError, match=message):
        write(saved(MASSES), "o.XLSX")
    assert [path.name for path in Path().iterdir()] == ["t.csv"]


def test_text_beside_masses_is_carried_along(saved):
    with pytest.warns(demur.DemurWarning, match="`file` and `reason` taken as text"):
        written = write(saved("file,cat,dog,reason\na.png,0.9,0.1,\nb.png,0.2,0.8,blurred\n"), "o.csv")
    assert written.select("file", "input_reason", "decision").rows() == [
        ("a.png", None, "cat"),
        ("b.png", "blurred", "dog"),
    ]
