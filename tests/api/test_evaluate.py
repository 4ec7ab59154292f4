import numpy as np
import polars as pl
import pytest

import demur

SHARES = np.random.default_rng(0).dirichlet([0.5, 0.5, 0.5], 200)
LABELS = np.random.default_rng(1).choice(["A", "B", "C"], 200)
MASSES = demur.Masses(SHARES, ["A", "B", "C"])


def test_a_sweep_has_the_figures_of_a_study_on_the_same_rows():
    sentence = "reject by betP below each [0.9, 0.4, 0.6] then argmax betP over 2^Θ with r=each [0.3, 0.8]"
    table = pl.DataFrame(SHARES, ["A", "B", "C"]).with_columns(label=LABELS)
    study = demur.run(f"evidence probabilities\npolicy policy = {sentence}", {"test": table}).to_frame()
    quick = demur.evaluate(sentence, MASSES, LABELS)
    assert quick["policy"].equals(study["policy"])
    np.testing.assert_allclose(quick.drop("policy"), study.select(quick.columns[1:]), atol=1e-11)


@pytest.mark.parametrize("sentence", ["conformal", "argmax betP over 2^Θ with r=auto"])
def test_nothing_is_set_on_the_rows_that_are_scored(sentence):
    with pytest.raises(demur.PolicyError, match="must first be set on labelled rows"):
        demur.evaluate(sentence, MASSES, LABELS)
