"""Tables on their way through a study and a model."""

import pytest

import demur

ROWS = [f"{number % 2 + number / 100},{'red' if number % 3 else 'blue'},{'ab'[number % 2]}" for number in range(40)]
TEXT = "\n".join(["x,colour,label", *ROWS, ""])
STUDY = 'data table "t.csv"\nevidence knn\npolicy p = argmax betP\n'


def test_a_column_of_text_among_the_features_is_refused_by_name(saved):
    saved(TEXT)
    with pytest.raises(demur.InputError, match=r"t\.csv:2: column `colour` holds `blue`.*features columns"):
        demur.run(STUDY)
    model = demur.fit(STUDY + 'features columns "x"')
    assert model.apply("t.csv").decision.tolist() == ["a", "b"] * 20


def test_a_word_among_numbers_is_named_once_by_its_line(saved):
    saved(TEXT.replace("0.04,", "about 0.04,"))
    with pytest.warns(demur.DemurWarning) as notes:
        demur.run(STUDY + 'features columns "x"')
    assert [str(note.message) for note in notes] == ["t.csv:6: column `x` is not a number; this row counts as invalid"]
