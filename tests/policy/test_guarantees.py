"""Over repeated calibration draws, each promise is kept on a large population."""

import numpy as np
import pytest
from scipy.stats import binom

import demur
from tests.belief.draws import model, pairwise, seeded

CLASSES = np.array(["A", "B", "C", "D"])


def population(random, rows):
    """A classifier that is too sure of itself, on classes of unequal size."""
    truth = random.choice(4, rows, p=[0.4, 0.3, 0.2, 0.1])
    odds = np.exp(3 * (random.normal(size=(rows, 4)) + 2 * np.eye(4)[truth]))
    return demur.Masses(np.c_[0.9 * odds / odds.sum(axis=1, keepdims=True), np.full(rows, 0.1)], [*CLASSES, "Θ"]), truth


def repeated(sentence, draws, rows):
    """For each draw: the population's truths, and its decisions."""
    masses, truth = population(random := seeded(sentence), 20_000)
    for _ in range(draws):
        some = random.integers(len(truth), size=rows)
        yield truth, demur.Policy(sentence).fit(masses[some], CLASSES[truth[some]]).decide(masses)


def assert_mean(values, low, high):
    slack = 3 * np.std(values, axis=0) / np.sqrt(len(values))
    assert np.all(low - slack <= np.mean(values, axis=0))
    assert np.all(np.mean(values, axis=0) <= high + slack)


def covered(truth, decisions):
    return decisions.sets[np.arange(len(truth)), truth]


@pytest.mark.filterwarnings("ignore::demur.DemurWarning")
@pytest.mark.parametrize("score", ["lac", "aps"])
def test_conformal_coverage(score):
    # With 24 rows a rank that is off by one moves the coverage by four points.
    draws = repeated(f"conformal with coverage=90%, score={score}", 150, 24)
    assert_mean([covered(*draw).mean() for draw in draws], 0.9, 0.9 + 1 / 25)


@pytest.mark.parametrize("score", ["lac", "aps"])
def test_conformal_coverage_of_each_class(score):
    draws = repeated(f"conformal with coverage=90%, score={score}, per=class", 60, 300)
    shares = [np.bincount(truth, covered(truth, decisions)) / np.bincount(truth) for truth, decisions in draws]
    assert_mean(shares, 0.9, 0.93)


@pytest.mark.parametrize("name", ["betP", "bel", "margin", "entropy"])
def test_a_rate_is_the_share_rejected(name):
    draws = repeated(f"reject by {name} with rate=10% then argmax betP", 60, 99)
    assert_mean([(decisions.outcome == "rejected").mean() for _, decisions in draws], 0.1, 0.1)


def test_a_rate_tells_apart_conflicts_that_all_round_to_one():
    masses = demur.combine([batch.engine() for batch in pairwise(seeded(), model(10), 4000, doubt=0.01)])
    assert (masses.conflict == 1).all()
    policy = demur.Policy("reject by conflict with rate=10% then argmax betP").fit(masses[:2000], ["A"] * 2000)
    assert (policy.decide(masses[2000:]).outcome == "rejected").mean() == pytest.approx(0.1, abs=0.025)


def test_a_rate_is_of_the_rows_that_reach_the_step():
    masses, truth = population(seeded(), 10_000)
    policy = demur.Policy("reject by betP below 0.7 then reject by margin with rate=20% then argmax betP")
    reasons = policy.fit(masses, CLASSES[truth]).decide(masses).to_frame()["reason"]
    reached = reasons.filter(~reasons.str.starts_with("betP"))
    assert len(reached) < 9000
    assert reached.str.starts_with("margin").mean() == pytest.approx(0.2, abs=0.001)


@pytest.mark.parametrize("sentence", ["{} then argmax betP", "argmax betP then {}"])
def test_a_risk_is_kept_at_its_confidence_while_most_rows_are_answered(sentence):
    risks, shares, draws = [], [], 100
    for truth, decisions in repeated(sentence.format("reject by betP with risk=8%, confidence=90%"), draws, 2000):
        answered = decisions.sets.any(axis=1)
        risks.append(1 - covered(truth, decisions)[answered].mean())
        shares.append(answered.mean())
    assert (np.array(risks) > 0.08).sum() <= binom.ppf(0.99, draws, 0.1)
    assert np.mean(risks) > 0.06
    assert np.mean(shares) > 0.55


def test_a_risk_that_cannot_be_certified_rejects_everything_and_says_so():
    masses, truth = population(seeded(), 100)
    with pytest.warns(demur.DemurWarning, match="299 calibration rows"):
        policy = demur.Policy("reject by betP with risk=1% then argmax betP").fit(masses, CLASSES[truth])
    assert set(policy.decide(masses).outcome) == {"rejected"}
