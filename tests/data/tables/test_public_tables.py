import json

import pytest

import demur
from demur.data.tables import read_table

pytestmark = pytest.mark.filterwarnings("ignore::demur_dsl.errors.DemurWarning")


@pytest.mark.parametrize(
    ("name", "shape", "classes"),
    [
        ("glass.arff", (214, 9), 6),
        ("letter.arff", (20_000, 16), 26),
        ("segment.arff", (2310, 19), 7),
        ("mfeat.csv", (2000, 649), 10),
        ("mfeat-mor.csv", (2000, 6), 10),
        ("satimage.scale.training", (4435, 36), 6),
        ("satimage.scale.t", (2000, 36), 6),
        ("sonar.csv", (208, 60), 2),
        ("sonar.xlsx", (208, 60), 2),
        ("sonar.mat", (208, 60), 2),
    ],
)
def test_every_row_and_feature_is_read(shared, name, shape, classes):
    table = read_table(shared / "data/tables" / name)
    values, faults = table.numbers(table.columns[:-1])
    assert (values.shape, faults, table.index_columns()) == (shape, None, ())
    assert len(table.labels(table.columns[-1])[1]) == classes


def test_the_three_sonar_files_give_the_same_results(shared, tmp_path):
    def metrics(lines):
        demur.run(f"data table {lines}\npolicy p = argmax betP", data_dir=shared / "data/tables").save(tmp_path)
        return json.loads((tmp_path / "results.json").read_text())["policies"]["p"]["metrics"]

    assert metrics('"sonar.csv"') == metrics('"sonar.xlsx"') == metrics('"sonar.mat"\nclasses M=2, R=1')
