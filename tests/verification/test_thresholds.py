from fractions import Fraction

import numpy as np
import pytest

import demur
from demur.verification import Scores
from demur.verification.curve import Curve
from demur.verification.window import around_eer
from tests.reference import verification as reference


def exact(rates):
    return Fraction(rates.false_accepts, rates.impostor_trials), Fraction(rates.false_rejects, rates.genuine_trials)


@pytest.mark.parametrize("seed", range(60))
def test_every_criterion_agrees_with_trying_every_threshold(seed):
    random = np.random.default_rng(seed)
    sides = [random.normal(mean, 1, random.integers(1, 60)).round(seed % 3) for mean in (2, 0)]
    genuine, impostor = (np.r_[side, [np.nan, np.inf, -np.inf][: seed % 4]] for side in sides)
    points, curve = reference.operating_points(genuine, impostor), Curve.of(genuine, impostor)
    assert exact(curve.at_eer()) == reference.at_eer(points)
    for rate in map(Fraction, ("0", "1/100", "1/10", "29/100", "1/2", "1")):
        assert exact(curve.at_far(float(rate))) == reference.at_far(points, rate)
        assert exact(curve.at_frr(float(rate))) == reference.at_frr(points, rate)
        if 0 < rate < 1:
            assert exact(curve.at_cost(float(rate))) == reference.at_cost(points, rate)


def test_a_rate_that_floats_cannot_hold_is_met_exactly():
    assert Scores([200], np.arange(100)).at_far(0.29).false_accepts == 29


def many(kind):
    random = np.random.default_rng(0)
    genuine, impostor = random.normal(3, 1, 150_000), random.normal(0, 1, 300_000)
    if kind == "misleading":
        impostor[:: len(impostor) // 2**14 | 1] -= 5
    if kind == "failures":
        genuine[::7], impostor[::11], impostor[::13] = np.nan, np.inf, -np.inf
    return {
        "tied": (genuine.round(), impostor.round()),
        "sorted": (np.sort(genuine), np.sort(impostor)),
        "apart": (genuine + 20, impostor),
        "few genuine": (genuine[:30], impostor),
        "equal": (np.zeros_like(genuine), np.zeros_like(impostor)),
    }.get(kind, (genuine, impostor))


@pytest.mark.parametrize("kind", ["plain", "tied", "sorted", "apart", "few genuine", "equal", "failures", "misleading"])
def test_the_window_gives_what_sorting_everything_does(kind):
    genuine, impostor = many(kind)
    window = around_eer(genuine, impostor)
    assert window.at_eer() == Curve.of(genuine, impostor).at_eer()
    if kind in {"plain", "sorted", "failures", "misleading"}:
        assert (len(window.impostor) == len(impostor)) == (kind == "misleading")


def test_all_scores_equal_is_chance():
    assert demur.eer([0.5] * 3, [0.5] * 7) == 0.5


def test_distances_must_be_declared():
    with pytest.raises(demur.InputError, match="distances=True"):
        demur.eer([0.1, 0.2], [0.8, 0.9])
    scores = Scores([0.1, 0.2], [0.8, 0.9], distances=True)
    assert (scores.at_eer().threshold, scores.at_eer().hter, scores.at(0.8).far) == (0.5, 0, 0.5)
    assert [each.tolist() for each in scores.det()] == [[1, 0.5, 0, 0], [0, 0, 0, 0.5], [0.9, 0.8, 0.2, 0.1]]


def test_failed_captures_are_counted_apart():
    scores = Scores([0.9, np.nan], [0.1, np.nan, np.inf])
    assert (scores.failures, scores.at(-np.inf).false_accepts, scores.at(0.5).genuine_trials) == ((1, 2), 1, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: demur.eer([], [1]), "genuine scores must be a list"),
        (lambda: demur.eer([1], ["a"]), "impostor scores must be numbers"),
        (lambda: demur.eer([np.nan], [1]), "no genuine trial has a finite score"),
        (lambda: Scores([1], [0]).at_far(5), "1% is 0.01"),
        (lambda: Scores([1], [0]).at(np.nan), "a threshold is a number"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(demur.InputError, match=message):
        call()


def test_published_figures(shared):
    folder = shared / "data/scores"
    genuine, impostor = (np.loadtxt(folder / f"xm2vts/{name}.scores") for name in ("gen", "imp"))
    assert [round(100 * demur.eer(genuine[:, each], impostor[:, each]), 2) for each in (2, 3)] == [0.75, 5.54]
    for name, counts in (("dev", (31, 495, 28, 451)), ("test", (27, 479, 29, 473))):
        labels, scores = np.loadtxt(folder / f"bob/{name}-1.txt").T
        assert Scores(scores[labels == 1], scores[labels == -1]).at(-8.025286e-03)[1:] == counts
