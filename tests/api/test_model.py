import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import demur
from tests.shipping.rows import CLASSES, make_rows

HEAD = 'features x = columns "x_*"\nevidence logistic\n'
STUDY = HEAD + "policy open = reject by novelty with rate=10% then argmax betP\n"
SWEEP = STUDY + "policy sets = argmax pl over 2^Θ with r=each [0.3, 0.5]\n"
TRAIN, NEW = make_rows(120, seed=0), make_rows(40, seed=1)


@pytest.fixture(scope="module")
def model():
    return demur.fit(STUDY, data=TRAIN)


def test_every_kind_of_table_gives_the_same_decisions(model, tmp_path):
    NEW.write_csv(path := tmp_path / "new.csv")
    columns, array = NEW.select(NEW.columns[::-1]).to_dict(as_series=False), NEW.select(model.columns).to_numpy()
    for rows in (columns, pd.DataFrame(columns), array, array.tolist(), path, str(path)):
        assert model.apply(rows).to_frame().equals(model.apply(NEW).to_frame())
    assert len(model.apply(NEW.head(0))) == 0
    assert pickle.loads(pickle.dumps(model)).apply(NEW).to_frame().equals(model.apply(NEW).to_frame())


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (np.zeros((2, 5)), "has 5 columns, and the model takes 4, in this order: `x_0`"),
        (NEW.drop("x_1", "x_2"), "no column `x_1` or `x_2`"),
        (NEW.rename({"x_1": "x_1_"}), "is `x_1_` meant to be `x_1`"),
        (demur.Masses([[1, 0, 0]], CLASSES, CLASSES), "masses are not enough"),
    ],
)
def test_rows_that_do_not_fit(model, rows, message):
    with pytest.raises(demur.InputError, match=message):
        model.apply(rows)


def test_masses_stand_in_for_given_evidence_in_any_order_of_classes():
    model = demur.fit('evidence probabilities "p_*"\npolicy p = conformal with coverage=90%', data=TRAIN)
    masses = demur.Masses(NEW.select(f"p_{name}" for name in CLASSES).to_numpy(), CLASSES, CLASSES)
    assert masses.classes != model.classes
    assert model.apply(masses).decision.tolist() == model.apply(NEW).decision.tolist()
    with pytest.raises(demur.InputError, match="these masses have `A` and `B`"):
        model.apply(demur.Masses([[1, 0]], ["A", "B"]))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (None, "name it with `--policy`: `open`, "),
        ("opne", "did you mean `open`"),
        ("sets", r"`sets\[r=0.3\]` or `sets\[r=0.5\]`"),
        ("sets[r=0.35]", r"did you mean `sets\[r="),
    ],
)
def test_a_name_that_picks_no_single_policy(name, message):
    with pytest.raises(demur.InputError, match=message):
        demur.fit(SWEEP, name, TRAIN)


def test_the_plan_keeps_only_what_the_policy_needs():
    text = HEAD + 'evidence given = masses "m_*"\npolicy a = argmax betP using logistic\n'
    model = demur.fit(text + "policy b = argmax pl using given over 2^Θ with r=each [0.3, 0.5]", "b[r = 0.5]", TRAIN)
    plan = model.fitted.plan
    assert ([each.name for each in (*plan.policies, *plan.evidence)], plan.features) == (["b[r=0.5]", "given"], ())
    assert model.columns == ("m_cat", "m_reject", "m_-1", "m_Θ")


def test_fit_is_a_studys_fold_and_sees_no_test_or_unknown_row(model, tmp_path):
    strangers = NEW.with_columns(pl.col("x_0") + 50, label=pl.lit("other"))
    pl.concat([TRAIN, strangers]).write_csv(tmp_path / "train.csv")
    NEW.write_csv(tmp_path / "test.csv")
    text = f'data train = table "train.csv"\ndata test = table "test.csv"\nunknown other\n{STUDY}'
    found = demur.fit(text, data_dir=tmp_path).apply(NEW).to_frame()
    assert found.equals(model.apply(NEW).to_frame())
    assert found["reason"].to_list() == demur.run(text, data_dir=tmp_path).decisions()["reason"].to_list()


def test_a_training_row_that_is_left_out_is_named():
    with pytest.warns(demur.DemurWarning, match="row 3: column `x_2` is missing; this row is not trained on"):
        demur.fit(STUDY, data=TRAIN.with_columns(TRAIN["x_2"].clone().scatter(3, None)))


def test_a_model_shows_what_it_learned_as_text():
    model = demur.fit(STUDY, data=TRAIN.with_columns(pl.col("label").replace("cat", "<script>")))
    assert "reject by novelty above" in repr(model)
    assert "&lt;script&gt;" in model._repr_html_()


def test_an_oracle_cannot_be_shipped():
    with pytest.raises(demur.PolicyError, match="looks at the true class"):
        demur.fit(f"{HEAD}policy p = trisect classes by recall with α=0.9, route=truth then defer", data=TRAIN)
