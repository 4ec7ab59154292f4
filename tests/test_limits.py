"""Past each limit of docs/limits.md that no other test reaches, a refusal says the size and a way out."""

from itertools import combinations, islice

import numpy as np
import pytest
from xlsxwriter import Workbook

import demur
from demur.belief.rules import products
from demur.data.tables import decoding, read_table

CLASSES = [f"c{number}" for number in range(30)]


def all_but(count, classes=CLASSES, rows=1):
    """Even masses on Θ and on many sets that each leave out `count` classes."""
    left_out = islice(combinations(classes, count), 1800)
    focal = ["|".join(name for name in classes if name not in gone) for gone in left_out]
    return demur.Masses(np.full((rows, len(focal) + 1), 1 / (len(focal) + 1)), [*focal, "Θ"], classes)


def test_the_cautious_rule_on_too_large_a_lattice():
    with pytest.raises(demur.TooLargeError, match=r"more than 2,048 focal elements; use `mean`"):
        demur.combine([all_but(1)] * 2, "cautious")


def test_too_many_products():
    with pytest.raises(demur.TooLargeError, match=r"more than 3,243,601 products a row.*fewer sources"):
        demur.combine([all_but(3)] * 2)


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_FOCAL", "466 focal elements after 2"), ("MAX_FUSED", "gives 466")]
)
def test_too_many_focal_elements(monkeypatch, limit, message):
    monkeypatch.setattr(products, limit, 400)
    with pytest.raises(demur.TooLargeError, match=message):
        demur.combine([all_but(1)] * 3)


def test_an_array_past_the_memory_limit():
    source = all_but(1, CLASSES[:20], rows=1000)
    with pytest.raises(demur.TooLargeError, match=r"1,000 rows .* 7.812 GiB, and the limit is 4 GiB; fuse fewer rows"):
        demur.combine([source] * 2, "cautious")


def test_a_sparse_file_that_is_too_large_with_its_zeros(tmp_path):
    (path := tmp_path / "t.svm").write_text("".join(f"1 {index}:1\n" for index in range(1, 25_000)))
    with pytest.raises(demur.TooLargeError, match=r"with its zeros, would take 4.656 GiB"):
        read_table(path)


@pytest.mark.parametrize("declared", [False, True])
def test_too_many_classes_in_a_study(declared):
    labels = [f"c{number}" for number in range(1001)]
    text = f"classes {', '.join(labels)}\n" * declared + "policy p = argmax betP"
    with pytest.raises(demur.InputError, match=r"1,001.*, and the limit is 1,000"):
        demur.run(text, data={"x": np.arange(1001.0), "label": labels})


def test_too_many_classes_in_given_masses():
    with pytest.raises(demur.TooLargeError, match="30,001 classes, and the limit is 30,000"):
        demur.Masses([[1.0]], ["Θ"], range(30_001))


def test_too_many_columns(tmp_path):
    (path := tmp_path / "t.csv").write_text("1," * 100_000 + "1\n")
    with pytest.raises(demur.TooLargeError, match="100,001 columns, and the limit is 100,000"):
        read_table(path)


def test_too_long_a_line(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "LONGEST_LINE", 1 << 20)
    (path := tmp_path / "t.csv").write_text("a,b\n" + "1" * (2 << 20) + ",2\n")
    with pytest.raises(demur.TooLargeError, match=r"t\.csv:2: this line is over 1 MiB"):
        read_table(path)


def test_a_sheet_with_a_stray_cell_far_away(tmp_path):
    with Workbook(path := tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "x")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(demur.TooLargeError, match="reaches to cell XFD1048576"):
        read_table(path)
