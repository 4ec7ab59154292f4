import re

import numpy as np
import pytest

import demur as api
from demur.explain.literal import Literal
from demur.explain.opening import open_subject
from demur.explain.shift import least_shift
from demur.explain.trace import trace
from demur_dsl.errors import DemurError

CLASSES, FOCAL = ("A", "B", "C"), ["A", "B", "C", "Θ"]
SENTENCES = [
    "argmax betP",
    "reject by bel then argmax betP over D^Θ with specificity 2..6, r=0.7",
    "reject by entropy above 1.4 then argmax pl over 2^Θ with r=0.5, weights={A|B: 0.8}",
    "trisect by betP with α=0.6, β=0.4 then when boundary (nearest)",
    "undominated then when imprecise (defer)",
]


def results(sentence, values):
    frame = api.decide(sentence, api.Masses(values, FOCAL, CLASSES)).to_frame()
    return np.array([" ".join(filter(None, row)) for row in frame.select("outcome", "decision").rows()])


def prepared(sentence):
    subject = open_subject(sentence, None, {}, CLASSES, None)
    return subject.procedure(subject.plan.policies[0])


@pytest.mark.parametrize("sentence", SENTENCES)
def test_a_trace_ends_as_the_engine_decides(sentence):
    values, procedure = np.random.default_rng(0).dirichlet(np.ones(4), 12), prepared(sentence)
    for row, wanted in zip(values, results(sentence, values), strict=True):
        lines = trace(procedure, Literal(api.Masses([row], FOCAL, CLASSES)))
        assert next(line for line in lines if line.startswith("Result")).partition(",")[0] == f"Result: {wanted}"


@pytest.mark.parametrize("sentence", SENTENCES)
def test_the_least_shift_agrees_with_trying_every_pair(sentence):
    procedure, step, eye = prepared(sentence), 0.001, np.eye(4)
    for row in np.random.default_rng(1).dirichlet(np.ones(4), 4):
        was = results(sentence, [row])[0]
        shift = least_shift(procedure, Literal(masses := api.Masses([row], FOCAL, CLASSES)), None, was)
        moves = [(amount, i, j) for i in range(4) for j in range(4) for amount in np.arange(step, row[i], step)]
        changed = results(sentence, [row + amount * (eye[j] - eye[i]) for amount, i, j in moves]) != was
        assert shift.amount <= min((move[0] for move, hit in zip(moves, changed, strict=True) if hit), default=1)
        receiver = eye[masses.elements.index(shift.receiver)]
        taken = row * (1 - receiver) if shift.donor is None else eye[masses.elements.index(shift.donor)]
        either_side = [row + (shift.amount + more) * (receiver - taken / taken.sum()) for more in (-2e-6, 2e-6)]
        assert list(results(sentence, either_side)) == [was, shift.outcome]


def test_runners_up_and_gaps(demur):
    said = demur("explain", "reject by betP below 0.5 then argmax betP", "--given", "{A: 0.5, B: 0.2, Θ: 0.3}")
    assert "betP = 0.6, 0.1 above the threshold 0.5" in said
    assert "A 0.6 best B 0.3 behind by 0.3 C 0.1 behind by 0.5" in said
    assert "move 0.1 of mass from A to B, and the row is rejected" in said


def test_runners_up_of_nearest_are_at_their_distances(demur):
    said = demur("explain", "nearest", "--given", "{A: 0.6, B: 0.4}")
    assert "A 0.4 best A|B 0.5099 behind by 0.1099 B 0.6 " in said


def test_expected_costs(demur, tmp_path):
    (tmp_path / "c.csv").write_text("act,A,B,C\nA,0,1,10\nB,1,0,10\nC,1,1,0\nreject,.5,.5,.5\n")
    said = demur("explain", 'minimise cost with costs="c.csv"', "--given", "{A: 0.5, B: 0.3, C: 0.2}")
    assert "(reject) 0.5 best C 0.8 behind by 0.3 A 2.3" in said
    assert "Result: rejected" in said


def test_rows_of_a_file_of_masses(demur, tmp_path):
    (tmp_path / "m.csv").write_text("id,x,y,x&y\n1,.2,.5,.3\n2,,1,0\n")
    assert "masses: {y: 0.5, x&y: 0.3, x: 0.2}" in demur("explain", "argmax betP", "--masses", "m.csv", "--row", 0)
    said = demur("explain", "argmax betP", "--masses", "m.csv", "--row", 1)
    assert "column `x` is missing Result: invalid" in said


@pytest.mark.parametrize(("group", "answer"), [("", "b"), (" with group=site", "a")])
def test_a_row_is_traced_by_models_that_saw_neither_it_nor_its_group(demur, tmp_path, group, answer):
    """Only the row's own site has class b near 0, and only the row itself has class c there."""
    rows = [(0.0, "c", 0), *((0.01 * n, "b", 0) for n in range(1, 7))]
    rows += [
        (centre + 0.1 * n, label, 1 + n % 6) for centre, label in [(1, "a"), (9, "b"), (20, "c")] for n in range(12)
    ]
    (tmp_path / "t.csv").write_text("x,label,site\n" + "".join(f"{x},{y},{site}\n" for x, y, site in rows))
    (tmp_path / "s.policy").write_text(
        f'data table "t.csv"{group}\nfeatures columns "x"\n'
        "evidence classifier KNeighborsClassifier with n_neighbors=1\npolicy p = argmax betP\n"
    )
    said = demur("explain", "s.policy", "--row", 0)
    assert "Row 0 (t.csv:2), labelled c." in said
    assert f"Result: decided {answer}" in said


def test_learned_steps_show_their_thresholds(demur, tmp_path):
    (tmp_path / "s.policy").write_text(
        "data builtin iris\nevidence logistic\npolicy p = reject by novelty with rate=5% then conformal\n"
        "policy q = trisect classes by recall with α=0.99 then conformal with score=aps",
        "utf-8",
    )
    said = demur("explain", "s.policy", "--row", 0)
    assert re.search(r"learned: by novelty above (\S+) novelty = \S+ \S+ below the threshold \1", said)
    assert re.search(r"betP\(setosa\) = \S+ \S+ above the least that is let in", said)
    assert "recall(setosa) = 1, 0.01 above α = 0.99 → settles with setosa" in said
    assert "passed by" in demur("explain", "s.policy", "--policy", "p", "--given", "{setosa: 1}")


def test_a_threshold_on_scores_shows_its_gap_and_takes_no_masses(demur, tmp_path):
    (tmp_path / "t.csv").write_text("claimed,true,score\na,a,7\nb,b,9\na,b,2\nb,a,3\n")
    (tmp_path / "s.policy").write_text(
        'data dev = trials "t.csv"\ndata test = trials "t.csv"\npolicy p = threshold at 5'
    )
    said = demur("explain", "s.policy", "--row", 0)
    assert "score = 7, 2 above threshold = 5 → answers genuine" in said
    assert "shift" not in said
    with pytest.raises(DemurError, match="reads a score"):
        demur("explain", "s.policy", "--given", "{genuine: 1}")
