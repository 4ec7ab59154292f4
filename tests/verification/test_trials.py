"""Reading score files, and the pitfalls of verification."""

import json
from pathlib import Path

import numpy as np
import pytest

import demur

pytestmark = pytest.mark.filterwarnings("ignore::demur.DemurWarning")
ROWS = [("a", "a", 0.9), ("b", "b", 0.4), ("b", "b", 0.7), ("a", "c", 0.6), ("b", "c", 0.1), ("a", "b", 0.2)]


def counts(data, policy="threshold at 0.5"):
    found = demur.run(f"data test = trials {data}\npolicy p = {policy}")["p"].metrics
    return [(found[name].count, found[name].total) for name in ("far", "frr")]


def given(genuine, impostor):
    table = {"label": [1] * len(genuine) + [0] * len(impostor), "score": [*genuine, *impostor]}
    return {"dev": table, "test": table}


def program(policy, options=""):
    return f'data dev = trials "d" {options}\ndata test = trials "t" {options}\npolicy p = {policy}'


@pytest.mark.parametrize(
    ("header", "line", "options"),
    [
        ("claimed,true,score\n", "{claimed},{true},{score}\n", ""),
        ("Score;Label\r\n", "{comma};{word}\r\n", ""),
        ("", "{sign} {score}\n", ""),
        ("# claimed, real, probe, score\n", "  {claimed}  {true}\tx {score} \n\n", ""),
        ("", "{claimed} model {true} x {score}\n", ""),
        ("who\tsaid\ts\n", "{true}\t{claimed}\t{score}\n", "with claimed=said, true=who, score=s"),
        ("probe_subject_id,bio_ref_subject_id,score\n", "{true},{claimed},{score}\n", ""),
        ("", "{true} {claimed} {score}\n", "with columns=[true, claimed, score]"),
    ],
)
def test_every_layout_gives_the_same_trials(folder, header, line, options):
    def written(claimed, true, score):
        sign, word = (1, "Genuine") if claimed == true else (-1, "impostor")
        return line.format(
            claimed=claimed, true=true, score=score, comma=str(score).replace(".", ","), sign=sign, word=word
        )

    Path("scores.txt").write_bytes((header + "".join(written(*row) for row in ROWS)).encode())
    assert counts(f'"scores.txt" {options}') == [(1, 3), (1, 3)]


def test_a_pair_of_files(folder):
    Path("good").write_text("0.9\n0.4\nnan\n")
    Path("bad").write_text("0.6\n0.1\n0.2\n")
    assert counts('"good" with impostors="bad"') == [(1, 3), (1, 2)]
    assert counts('"bad" with impostors="good", distances=true') == [(1, 2), (1, 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b 0.5\na a 0.7\n", "has 3 columns and no header"),
        ("1 0.5\n-1\n", r"scores.txt:2: this row has 1 cell"),
        ("1 0.5\n2 0.1\n", "scores.txt:2: the label `2` is neither"),
        ("score\n0.5\n", "nothing in scores.txt says which trials are genuine"),
        ("claimed,true,label,score\na,a,1,0.5\na,b,1,0.1\n", "scores.txt:3: this trial is genuine by its label"),
        ("label,scores\n1,0.5\n0,0.1\n", "did you mean `scores`"),
        ("", "the file is empty"),
    ],
)
def test_a_bad_file_is_refused_by_its_place(folder, text, message):
    Path("scores.txt").write_text(text)
    with pytest.raises(demur.DemurError, match=message):
        counts('"scores.txt"')


def test_undeclared_distances_name_the_option():
    data = given([0.1, 0.2], [0.8, 0.9])
    with pytest.raises(demur.PolicyError, match="distances=true"):
        demur.run(program("threshold at eer"), data)
    model = demur.fit(program("threshold at eer", "with distances=true"), data=data)
    assert list(model.learned.values()) == [0.5]
    assert model.apply({"score": [0.5, 0.51]}).decision.tolist() == ["genuine", "impostor"]


def test_equal_scores_give_an_eer_of_a_half(tmp_path):
    found = demur.run(program("threshold at eer"), given([3.0] * 4, [3.0] * 6), out=tmp_path)["p"].metrics
    assert (found["eer"].value, found["hter"].value) == (0.5, 0.5)


def test_a_far_that_only_a_threshold_above_every_score_meets(tmp_path):
    data = given([1.0] * 5, [0.5, 0.6, 0.7, 0.8, 0.9, 1, 1, 1, 1, 1])
    with pytest.warns(demur.DemurWarning, match="beyond every genuine dev score"):
        demur.fit(program("threshold at far 10%"), data=data).save(tmp_path / "model.demur")
    model = demur.load(tmp_path / "model.demur")
    assert 1 < next(iter(model.learned.values())) < 1.1
    assert model.apply({"score": [1.0]}).decision.tolist() == ["impostor"]


def test_a_failed_capture_is_shown_and_never_accepted(tmp_path):
    study = demur.run(program("threshold at -1e300"), given([0.9, np.nan], [0.1, np.inf]), out=tmp_path)
    assert study.decisions()["outcome"].to_list() == ["decided", "invalid"] * 2
    saved = json.loads((tmp_path / "results.json").read_text())["policies"]["p"]
    assert saved["failures"]["test"] == {"genuine": 1, "impostor": 1}
    assert (saved["metrics"]["frr"]["total"], saved["metrics"]["invalid"]["count"]) == (1, 2)
    for shown in (" ".join(repr(study).split()), (tmp_path / "report.html").read_text()):
        assert "1 genuine and 1 impostor in test" in shown


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (program("threshold at far"), "`at far` needs a rate"),
        (program("threshold at eer 1%"), "only `far` and `frr` take a rate"),
        (program("threshold at eer with prior=0.1"), "no effect without `at cost`"),
        (program("trisect by score with frr=1%"), "needs `far`"),
        (program("trisect by score with α=0.9"), "by `far` and `frr` alone"),
        (program("trisect by betP with far=1%"), "go with `by score`"),
        (program("conformal with coverage=90%"), "trials share their people"),
        ("classes a, b\npolicy p = threshold at eer", "those are not the classes"),
        ('data table "t"\nevidence cosine', "add `study lausanne`"),
        ('data trials "t"\nstudy lausanne', "these are trials already"),
        ("features pixels then pixels", "cannot follow other features"),
    ],
)
def test_the_checker(text, message):
    with pytest.raises(demur.PolicyError, match=message):
        demur.parse(text)


@pytest.mark.parametrize("policy", ["threshold at eer", "argmax betP"])
def test_nothing_is_fixed_on_test_trials(folder, policy):
    with pytest.raises(demur.PolicyError, match="add `data dev"):
        counts('"test.csv"', policy)
