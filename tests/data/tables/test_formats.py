"""One table in each format, written by another library than the one that reads it where there is one."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy import sparse
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file
from xlsxwriter import Workbook

from demur.data.labelled import labelled
from demur.data.tables import Saved, parquet, read_batches, read_table
from demur_dsl.errors import DemurWarning, InputError
from demur_dsl.operators import data as specs

_random = np.random.default_rng(0)
Y = np.arange(30) % 3 + 1
X = _random.normal(size=(30, 4)) * [1, 1e-12, 1e9, 1] * (_random.random((30, 4)) > 0.2)
FRAME = pl.DataFrame(X, schema=list("abcd")).with_columns(label=Y)
ROWS = [FRAME.columns, *FRAME.rows()]


def workbook(path, **sheets):
    with Workbook(path) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def arff(path):
    attributes = "".join(f"@attribute {name} numeric\n" for name in "abcd") + "@attribute kind {1,2,3}\n"
    Path(path).write_text(f"@relation t\n{attributes}@data\n{FRAME.write_csv(include_header=False)}")


WRITERS = {
    "t.csv": FRAME.write_csv,
    "t.tsv": lambda path: FRAME.write_csv(path, separator="\t"),
    "spaced.txt": lambda path: np.savetxt(path, np.c_[X, Y], fmt="%25.17g", header="saved by NumPy"),
    "t.arff": arff,
    "t.xlsx": lambda path: workbook(path, rows=ROWS),
    "titled.XLSX": lambda path: workbook(path, blank=[], rows=[["Survey"], [], *([None, *row] for row in ROWS)]),
    "t.parquet": FRAME.write_parquet,
    "t.libsvm": lambda path: dump_svmlight_file(X, Y, path, zero_based=False, comment="four features"),
    "t.npy": lambda path: np.save(path, np.c_[X, Y]),
    "big-endian.npy": lambda path: np.save(path, np.c_[X, Y].astype(">f8")),
    "records.npy": lambda path: np.save(path, FRAME.to_numpy(structured=True)),
    "t.npz": lambda path: np.savez_compressed(path, X=X, y=Y),
    "columns.npz": lambda path: np.savez(path, **{each.name: each.to_numpy() for each in FRAME}),
    "t.mat": lambda path: savemat(path, {"fea": X, "gnd": Y[:, None].astype(float)}),
    "sparse.mat": lambda path: savemat(path, {"X": sparse.csc_matrix(X), "Y": Y.astype(str).astype(object)}),
}


@pytest.mark.filterwarnings("ignore:.*is taken for the labels")
@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_the_same_features_and_labels(saved, name):
    WRITERS[name](name)
    for table in (read_table(name), *read_batches(name)):
        label = labelled(table, specs.Table(path=name)).label
        values, faults = table.numbers([column for column in table.columns if column != label])
        np.testing.assert_allclose(values, X, rtol=1e-15)
        codes, labels = table.labels(label)
        assert (faults, labels, codes.tolist()) == (None, ("1", "2", "3"), (Y - 1).tolist())


@pytest.mark.parametrize("name", [name for name in WRITERS if name.endswith(("xlsx", "parquet", "npy", "npz", "mat"))])
def test_a_damaged_file_is_refused_by_name(saved, name):
    WRITERS[name](name)
    whole = Path(name).read_bytes()
    for content in (b"", whole[:20], whole[: len(whole) // 2], b"a,b\n1,2\n"):
        with pytest.raises(InputError, match=f"^{name}: cannot be read as"):
            read_table(saved(content, name))


def test_a_sheet_is_chosen_by_name_or_number_and_the_others_are_named(saved):
    path = workbook("t.xlsx", First=[["a"], [1]], Second=[["b"], [2]])
    with pytest.warns(DemurWarning, match="the sheet `First` is read; name `Second`"):
        assert read_table(path).columns == ("a",)
    assert read_table(path, saved=Saved("second")).columns == read_table(path, saved=Saved("2")).columns == ("b",)
    with pytest.raises(InputError, match="no sheet `Secnd`; did you mean `Second`"):
        read_table(path, saved=Saved("Secnd"))
    with pytest.raises(InputError, match="leave out `sheet`"):
        read_table(saved("a\n1\n"), saved=Saved("Second"))


def test_cells_of_a_workbook_keep_their_text_and_their_row(saved):
    rows = [["Survey"], [], ["x", "label"], [1, "007"], [], ["#DIV/0!", 7], [2.5, "NA"]]
    table = read_table(workbook("t.xlsx", rows=rows))
    assert table.labels("label")[1] == ("007", "7", "NA")
    assert table.numbers(["x"])[1].invalid.tolist() == [False, True, False]
    assert table.place(1) == "t.xlsx:6"


def test_parquet_streams_the_rows_of_the_whole_file(saved, monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH_VALUES", 1)
    frame = pl.DataFrame({"x": np.arange(2500.0)}).with_columns(y=pl.lit("cat", pl.Categorical))
    frame.write_parquet("t.parquet", row_group_size=700)
    batches = list(read_batches("t.parquet"))
    assert [batch.first_row for batch in batches] == [0, 1000, 2000]
    assert np.vstack([batch.numbers(["x"])[0] for batch in batches]).ravel().tolist() == frame["x"].to_list()
    assert batches[-1].labels("y")[1] == ("cat",)


def test_a_feature_that_a_libsvm_file_never_names_is_zero(saved):
    table = read_table(saved("+1 1:0.5 7:2\n\n-1 7:3 # far\n", "t.txt"))
    assert table.numbers(["1", "2", "7"])[0].tolist() == [[0.5, 0, 2], [0, 0, 3]]
    assert (table.labels("label")[1], table.place(1)) == (("-1", "1"), "t.txt:3")
    with pytest.raises(InputError, match=r"t\.txt:2: a libsvm row is"):
        read_table(saved("1 1:0.5\n1 2:x\n", "t.txt"))


def test_a_matrix_is_chosen_by_name_and_never_guessed(saved):
    np.savez("t.npz", train=X, test=X[:5, :2], y=Y)
    with pytest.raises(InputError, match="which of `train` or `test` holds the rows"):
        read_table("t.npz")
    with pytest.warns(DemurWarning, match="`test` left out"):
        assert read_table("t.npz", saved=Saved("train")).columns == ("1", "2", "3", "4", "y")


@pytest.mark.parametrize(
    ("name", "write", "message"),
    [
        ("t.npz", lambda path: np.savez(path, X=X.T, y=Y), "save it transposed"),
        ("t.npy", lambda path: np.save(path, np.zeros((2, 3, 4))), r"a table is rows × columns.*\(2, 3, 4\)"),
        ("t.npy", lambda path: np.save(path, np.array([[{}, 1]], object)), "Python objects, which could run code"),
        ("t.mat", lambda path: Path(path).write_bytes(b"MATLAB 7.3".ljust(124) + b"\0\2IM"), "-v7"),
        ("t.parquet", pl.DataFrame({"x": [[1, 2]]}).write_parquet, "column `x` must hold one number or text"),
    ],
)
def test_what_is_no_table_is_refused_with_a_way_out(saved, name, write, message):
    write(name)
    with pytest.raises(InputError, match=message):
        read_table(name)
