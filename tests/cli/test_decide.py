import csv
import io
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import demur
from demur.cli.common import write_decisions
from demur.data import mass_files

SENTENCE = "reject by bel then argmax betP over D^Θ with specificity 2..6, r=0.7"
MASSES = "id,A,B,C,Θ\nx,.8,.05,.05,.1\ny,.3,.3,.3,.1\nz,1,1,1,1\nw,.333,.333,.333,0\nv,0,0,0,1\n"


def lines(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


def test_a_bad_row_is_invalid_and_the_rest_are_decided(cli):
    done = cli("decide", SENTENCE, "-", stdin=MASSES)
    assert done.stdout.splitlines()[0] == "row,id,outcome,decision,score,reason"
    assert [(line["id"], line["outcome"], line["decision"]) for line in lines(done)] == [
        ("x", "decided", "A"),
        ("y", "rejected", ""),
        ("z", "invalid", ""),
        ("w", "rejected", ""),
        ("v", "rejected", ""),
    ]
    assert lines(done)[1]["reason"] == "bel(A)=0.3 < bel(B|C)=0.6"
    assert ":4: the masses do not sum to 1" in done.stderr


def test_several_files_are_sources_whose_headers_bind_by_name(cli, tmp_path):
    (tmp_path / "a.csv").write_text("A,B\n1,0\n.6,.4\n")
    (tmp_path / "b.csv").write_text("Theta,B\n0,1\n.5,.5\n")
    dempster, pcr = (
        lines(cli("decide", "argmax betP", "a.csv", "b.csv", *more)) for more in ([], ["--combine", "pcr6"])
    )
    assert (dempster[0]["outcome"], dempster[0]["reason"]) == ("rejected", "total conflict: no mass survives")
    assert float(dempster[1]["score"]) == pytest.approx(0.4 / 0.7)
    assert (pcr[0]["decision"], pcr[0]["score"]) == ("A", "0.5")
    assert "a tie" in pcr[0]["reason"]


def test_calibration_rows_set_the_threshold(cli, tmp_path):
    (tmp_path / "seen.csv").write_text("p_A,p_B,label\n" + "".join(f".{p},.{10 - p},A\n" for p in range(1, 10)))
    arguments = ["decide", "conformal with coverage=50%", "-", "--columns", "p_*"]
    done = cli(*arguments, "--calibration", "seen.csv", stdin="p_B,p_A\n.5,.5\n.51,.49\n")
    assert [line["decision"] for line in lines(done)] == ["A|B", "B"]
    assert "--calibration" in cli(*arguments, stdin="p_A,p_B\n1,0\n", status=2).stderr


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["A,B\n1,0\n1\n"], "0.csv:3"),
        ([".5,.5\n.4,.6\n"], "0.csv:1: the first line must name the elements"),
        (["A,B,A|\n1,0,0\n"], "`A|` is not an element"),
        (["A,B,A|B,Θ\n1,0,0,0\n"], "`A|B` and `Θ` are the same element"),
        (["A,Θ\n1,0\n"], "--classes"),
        (["A,B\n1,0\n0,1\n", "A,B\n1,0\n"], "0.csv:3: 1.csv has only 1 rows"),
        (["id,A,B\nx,1,0\ny,0,1\n", "id,A,B\ny,1,0\nx,0,1\n"], "1.csv:2: `id` is `y`, and `x` at 0.csv:2"),
    ],
)
def test_a_fault_in_a_table_names_its_place_and_destroys_nothing(cli, tmp_path, files, message):
    for number, text in enumerate(files):
        (tmp_path / f"{number}.csv").write_text(text, encoding="utf-8")
    (tmp_path / "out.csv").write_text("earlier")
    names = [f"{number}.csv" for number in range(len(files))]
    assert message in cli("decide", "argmax betP", *names, "--out", "out.csv", status=2).stderr
    assert (tmp_path / "out.csv").read_text() == "earlier"


def test_the_output_cannot_replace_an_input(cli, tmp_path):
    (tmp_path / "m.csv").write_text(MASSES, encoding="utf-8")
    assert "this is an input" in cli("decide", SENTENCE, "m.csv", "--out", "./m.csv", status=2).stderr
    assert (tmp_path / "m.csv").read_text(encoding="utf-8") == MASSES


def test_batches_give_the_masses_of_the_whole_file(tmp_path, monkeypatch):
    monkeypatch.setattr(mass_files, "_BATCH_ROWS", 7)
    values = np.random.default_rng(0).dirichlet(np.ones(3), 30)
    np.savetxt(tmp_path / "m.csv", values, delimiter=",", header="A,B,A|B", comments="")
    batches = list(mass_files.read_sources([tmp_path / "m.csv"] * 2, mass_files.Layout()))
    assert [batch.table.first_row for batch in batches] == [0, 7, 14, 21, 28]
    np.testing.assert_allclose(demur.Masses.stack([batch.sources[1] for batch in batches]).values, values)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_behind_standard_output_is_named(monkeypatch):
    with open("/dev/full", "wb", buffering=0) as full:
        monkeypatch.setattr("sys.stdout", SimpleNamespace(buffer=full))
        with pytest.raises(demur.InputError, match="standard output: cannot be written: No space"):
            write_decisions([demur.decide("argmax betP", demur.Masses([[1, 0]], ["A", "B"])).to_frame()], None)
