from pathlib import Path

import pytest

from demur.data.tables import read_table
from demur_dsl.errors import InputError

TABLES = Path(__file__).resolve().parents[4] / "shared/data/tables"

pytestmark = pytest.mark.skipif(not TABLES.is_dir(), reason="the public tables are not in ../shared/data/tables")


@pytest.mark.parametrize(
    ("name", "shape", "classes"),
    [
        ("glass.arff", (214, 9), 6),
        ("letter.arff", (20_000, 16), 26),
        ("segment.arff", (2310, 19), 7),
        ("mfeat.csv", (2000, 649), 10),
        ("sonar.csv", (208, 60), 2),
    ],
)
def test_every_row_and_feature_is_read(name, shape, classes):
    table = read_table(TABLES / name)
    values, faults = table.numbers(table.columns[:-1])
    assert (values.shape, faults, table.index_columns()) == (shape, None, ())
    assert len(table.labels(table.columns[-1])[1]) == classes


def test_a_numeric_header_with_a_repeated_name_is_refused():
    with pytest.raises(InputError, match="columns 1 and 7 are both named `0`"):
        read_table(TABLES / "mfeat-mor.csv")
