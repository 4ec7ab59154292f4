import numpy as np
import pandas as pd
import polars as pl
import pytest

from demur.data.tables import as_table, read_table
from demur_dsl.errors import InputError


def headed(*names):
    return as_table({name: [1] for name in names})


def test_a_column_is_found_whatever_its_case_space_and_normal_form():
    table = headed("Label", "cafe\u0301", "ab", "AB")
    assert [table.find(name) for name in (" label", "CAFÉ", "AB", "Ab")] == ["Label", "cafe\u0301", "AB", None]
    with pytest.raises(InputError, match="data: there is no column `lable` for the labels; did you mean `Label`"):
        table.require("lable", "the labels")


def test_a_missing_column_of_a_file_without_header_says_how_they_are_named(saved):
    with pytest.raises(InputError, match="no header, so its columns are named `1` to `2`"):
        read_table(saved("0.5,R\n0.25,M\n")).require("class", "the labels")


def test_only_the_star_is_a_wildcard():
    table = headed("p_Cat", "P_A|B", "p(x)", "x1", "X1")
    assert table.match("p_*") == {"p_Cat": "Cat", "P_A|B": "A|B"}
    assert table.match("p(*)") == {"p(x)": "x"}
    assert table.match("X*") == {"X1": "1"}
    assert table.match("P_CAT") == {"p_Cat": ""}
    assert table.match("p?*") == {}


def test_index_columns_are_judged_by_name():
    ids = ("id", "ID", "index", "row", "Unnamed: 0", "sample_id", "PatientID", "Row No.")
    others = ("acid", "LIPID", "width", "refractive_index", "region-centroid-row", "idle")
    assert headed(*ids, *others).index_columns() == ids


def test_labels_stay_as_typed(saved):
    table = read_table(saved("y,x\n007,1\n7,1\nNA,1\n None ,1\n,1\n"))
    codes, labels = table.labels("y")
    assert (codes.tolist(), labels) == ([0, 1, 2, 3, -1], ("007", "7", "NA", "None"))
    assert table.text("y").to_list() == ["007", "7", "NA", "None", None]


def test_labels_sort_naturally_and_ignore_space_and_normal_form():
    codes, labels = as_table({"y": ["c10", "c2", "10", "-1", "2.5", "é", " e\u0301", "B", "a", "A"]}).labels("y")
    assert labels == ("-1", "2.5", "10", "A", "a", "B", "c2", "c10", "é")
    assert codes[5] == codes[6]


def test_labels_that_differ_in_case_are_never_silently_two_classes(saved):
    table = read_table(saved("x,y\n1,Sand\n2,Rock\n3,sand \n"))
    for distinct in ((), ["Sand"]):
        with pytest.raises(InputError, match=r"t\.csv:4: the label `sand` .* `Sand` \(t\.csv:2\)"):
            table.labels("y", distinct=distinct)
    assert table.labels("y", distinct=["Sand", "sand"])[1] == ("Rock", "Sand", "sand")


@pytest.mark.parametrize(
    "labels", [("Sand", "Sand."), ("Sand", "Ｓａｎｄ"), ("Sand", "Sand\0"), ("1", "1.0"), ("0", "０")]
)
def test_nor_are_labels_that_differ_in_how_they_were_typed(labels):
    table = as_table({"y": labels})
    with pytest.raises(InputError, match="differs only in how it was typed"):
        table.labels("y")
    assert table.labels("y", distinct=labels)[1] in (labels, labels[::-1])


def test_signs_may_be_labels():
    assert len(as_table({"y": [".", ",", "...", "A", "A+", "A-", "1", "10", "1.5"]}).labels("y")[1]) == 9


@pytest.mark.parametrize(
    "column",
    [
        [10, 2, None],
        [10.0, 2.0, np.nan],
        ["10", "2", np.nan],
        ["10", 2, None],
        np.array(["10", "2", ""]),
        pl.Series([10.0, 2.0, None]),
        pl.Series(["10", "2", None], dtype=pl.Categorical),
        pd.Series([10, 2, None], dtype="Int64"),
        pd.Series(["10", "2", None]),
        pd.Series([10, 2, None], dtype="category"),
    ],
)
def test_a_column_in_memory_reads_the_same_whatever_its_type(column):
    table = as_table({"y": column})
    codes, labels = table.labels("y")
    values, faults = table.numbers(["y"])
    assert (codes.tolist(), labels) == ([1, 0, -1], ("2", "10"))
    assert (values.tolist(), faults.reasons) == ([[10], [2], [0]], ("column `y` is missing",))


def test_a_first_decimal_after_many_integers_is_not_rounded(saved):
    values, faults = read_table(saved("x,y\n" + "1,a\n" * 50_000 + "2.75,a\n")).numbers(["x"])
    assert (values[-1, 0], faults) == (2.75, None)


def test_a_bad_cell_makes_its_row_faulty(saved):
    content = "x,y\n1,True\n,NA\nNaN,1\n?,1\n-inf,1\n2,oops\n3,false\n4,1\n"
    values, faults = read_table(saved(content)).numbers(["x", "y", "x"])
    assert [faults.reasons[code - 1] if code else None for code in faults.codes[:7]] == [
        None,
        *["column `x` is missing"] * 3,
        "column `x` is infinite",
        "column `y` is not a number",
        None,
    ]
    assert values[[0, 6]].tolist() == [[1, 1, 1], [3, 0, 3]]
    assert np.isfinite(values).all()


def test_a_column_of_text_is_refused_as_numbers(saved):
    with pytest.raises(InputError, match=r"t\.csv:3: column `x` holds `red`, and is mostly text"):
        read_table(saved("x,y\n1,1\nred,2\nblue,3\n")).numbers(["y", "x"])


def test_a_comma_that_may_mark_thousands_is_not_guessed(saved):
    with pytest.raises(InputError, match=r"t\.csv:3: column `x` holds `1,234`, whose comma"):
        read_table(saved("x\ty\n7\t1\n1,234\t2\n")).numbers(["x"])


def test_numbers_in_memory_are_exact_and_the_source_is_untouched():
    source = np.asfortranarray([[0.1 + 0.2, np.nan], [1e-320, np.inf]])
    table = as_table(source)
    values, faults = table.numbers(table.columns)
    assert (table.columns, table.named, table.place(1)) == (("x0", "x1"), False, "row 1")
    assert values.tolist() == [[0.1 + 0.2, 0], [1e-320, 0]]
    assert faults.invalid.all()
    assert np.isnan(source[0, 1])


def test_frames_mappings_and_lists_agree():
    columns = {"x0": [1.5, 2.0], "x1": ["a", "b"]}
    tables = [as_table(data) for data in (columns, pl.DataFrame(columns), pd.DataFrame(columns))]
    assert all(table.named for table in tables)
    assert len({table.digest() for table in [*tables, as_table([[1.5, "a"], [2.0, "b"]])]}) == 1
    assert as_table({**columns, "x1": ["a", "c"]}).digest() != tables[0].digest()
    assert as_table(tables[0]) is tables[0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([1, 2], r"shape \(2,\) is not a table"),
        ("t.csv", "a `str` is not a table"),
        ([[1, 2], [3]], "rows differ in length"),
        ({"a": [1, 2], "b": [1]}, "column `b` has 1 values"),
        ({"a": 1}, "column `a` must hold"),
        ({"a": [[1, 2]]}, "column `a` must hold"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "both named `a`"),
    ],
)
def test_what_is_not_a_table_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        as_table(data)


def test_a_list_that_starts_with_a_numpy_integer_is_not_rounded():
    assert as_table({"x": [np.int64(1), np.float64(2.5)]}).numbers(["x"])[0].tolist() == [[1], [2.5]]


@pytest.mark.parametrize("name", ["*", "^a$", "^.*$"])
def test_a_column_name_is_never_a_pattern(saved, name):
    table = read_table(saved(f"{name},a\n1,2\n3%,4\n"))
    assert table.numbers([name])[0].tolist() == [[1], [0.03]]
    assert table.labels(name)[1] == tuple(table.text(name)) == ("1", "3%")
