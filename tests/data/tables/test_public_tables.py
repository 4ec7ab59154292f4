import json

import pytest

import demur
from demur.data.tables import read_table

pytestmark = pytest.mark.filterwarnings("ignore::demur_dsl.errors.DemurWarning")


TABLES = [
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
]


@pytest.mark.parametrize(("name", "shape", "classes"), TABLES)
def test_every_row_and_feature_is_read(shared, name, shape, classes):
    table = read_table(shared / "data/tables" / name)
    values, faults = table.numbers(table.columns[:-1])
    assert (values.shape, faults, table.index_columns()) == (shape, None, ())
    assert len(table.labels(table.columns[-1])[1]) == classes


def test_no_table_is_left_out(shared):
    assert {path.name for path in (shared / "data/tables").iterdir()} == {name for name, *_ in TABLES}


@pytest.mark.parametrize(("name", "shape", "classes"), TABLES)
def test_each_runs_as_it_is_and_its_model_applies_to_it(shared, name, shape, classes):
    label = " with label=digit" if name == "mfeat.csv" else ""
    text = f'data table "{name}"{label}\nevidence knn\npolicy p = argmax betP\nstudy folds 2'
    results = demur.run(text, data_dir=shared / "data/tables")
    assert results.to_dict()["policies"]["p"]["metrics"]["accuracy"]["value"] > 0.55
    model = demur.fit(text, data_dir=shared / "data/tables")
    assert (len(model.columns), len(model.classes)) == (shape[1], classes)
    assert (model.apply(shared / "data/tables" / name).outcome == "decided").sum() == shape[0]


def test_the_three_sonar_files_give_the_same_results(shared, tmp_path):
    def metrics(lines):
        demur.run(f"data table {lines}\npolicy p = argmax betP", data_dir=shared / "data/tables").save(tmp_path)
        return json.loads((tmp_path / "results.json").read_text())["policies"]["p"]["metrics"]

    assert metrics('"sonar.csv"') == metrics('"sonar.xlsx"') == metrics('"sonar.mat"\nclasses M=2, R=1')
