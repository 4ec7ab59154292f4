import csv
import io
import os
import subprocess
import sys

import polars as pl
import pytest

from demur.files import atomic, write_csv
from demur_dsl.errors import InputError


def test_a_file_appears_only_when_whole_with_its_folder_and_normal_permissions(tmp_path):
    target = tmp_path / "new/out.csv"
    with atomic(target) as path:
        path.write_text("done")
        assert not target.exists()
    (tmp_path / "plain").touch()
    assert (target.read_text(), list(target.parent.iterdir())) == ("done", [target])
    assert target.stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_an_interrupt_leaves_the_old_file_alone(tmp_path):
    target = tmp_path / "out.csv"
    target.write_text("old")

    def interrupted():
        with atomic(target) as path:
            path.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert (target.read_text(), list(tmp_path.iterdir())) == ("old", [target])


def test_a_link_and_the_old_permissions_stay(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(mode=0o600)
    link.symlink_to(real)
    with atomic(link) as path:
        path.write_text("new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


@pytest.mark.parametrize(("name", "cause"), [("file/out.csv", "cannot be written"), ("", "this is a folder")])
def test_a_path_that_cannot_be_written_is_named(tmp_path, name, cause):
    (tmp_path / "file").touch()
    with pytest.raises(InputError) as raised, atomic(tmp_path / name):
        pass
    assert str(raised.value).startswith(f"{tmp_path / name}: {cause}")


def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with atomic(pipe) as path:
        assert path == pipe
    assert pipe.is_fifo()


def test_redirected_standard_output_is_not_replaced_and_polars_is_not_imported(tmp_path):
    code = "import sys, demur.files\nwith demur.files.atomic('/dev/stdout') as p: print(p, 'polars' in sys.modules)"
    with (tmp_path / "out").open("w") as out:
        subprocess.run([sys.executable, "-c", code], stdout=out, check=True)
    assert (tmp_path / "out").read_text() == "/dev/stdout False\n"


FORMULAS = ["=1+1", "@x", "+cmd", "-a", "-1+1", "-1|cmd", " =1", "\tx"]
HARMLESS = ["-1", "+1", "-1|1", "-1&1|2", "-1|(1&2)", "-1.5e-3", "a=b", "a,b"]


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical, pl.Enum(FORMULAS + HARMLESS)])
def test_text_stays_text_in_a_spreadsheet(dtype):
    frame = pl.DataFrame({"=y": pl.Series([*FORMULAS, *HARMLESS, None], dtype=dtype)}).with_columns(n=-2.5)
    before = frame.rows()
    write_csv(frame, file := io.BytesIO())
    header, *rows = csv.reader(io.StringIO(file.getvalue().decode()))
    assert header == ["'=y", "n"]
    assert rows == [[text, "-2.5"] for text in [*(f"'{text}" for text in FORMULAS), *HARMLESS, ""]]
    assert frame.rows() == before


def test_batches_follow_one_header(tmp_path):
    frame = pl.DataFrame({"a": ["x"], "b": [1]})
    with (tmp_path / "out").open("wb") as file:
        write_csv(frame.clear(), file)
        write_csv(frame, file, header=False)
        write_csv(frame, file, header=False)
    assert (tmp_path / "out").read_text() == "a,b\nx,1\nx,1\n"
