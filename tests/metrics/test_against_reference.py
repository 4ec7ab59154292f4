import numpy as np
import polars as pl
import pytest

from tests.reference import metrics as reference
from tests.study.samples import GIVEN, blobs, grouped, probabilities, rows_of, run

POLICIES = """
evidence given = masses "m_*"
unknown U
policy sets = argmax pl over 2^Θ with r=0.5
policy base = reject by betP below each [0.45, 0.6] then argmax betP
policy hyper = reject by bel then argmax betP over D^Θ with r=0.7
policy wary = argmax pl over 2^Θ with r=0.5 then when imprecise (defer) then reject by entropy above each [0.5, 0.95]
policy never = reject by betP below 1 then argmax betP
"""


def messy(rows, classes, seed):
    random = np.random.default_rng(seed)
    focal = [*classes, "Θ"]
    values = random.dirichlet(np.full(len(focal), 0.7), rows)
    labels = np.array([*classes, "U"])[(values + 0.5 * random.random(values.shape)).argmax(axis=1)]
    values[random.random(rows) < 0.03, 0] = np.nan
    return grouped(pl.DataFrame({f"m_{x}": v for x, v in zip(focal, values.T, strict=True)} | {"label": labels}), 40)


@pytest.mark.parametrize(
    ("rows", "classes", "study"),
    [
        (300, "ABC", "folds 3 with repeats=2"),
        (300, "AB", "folds 4 with group=subject"),
        (300, "ABCD", "holdout 30% with repeats=2, group=subject"),
        (4800, "ABC", "holdout 90%"),
        (4800, "AB", "holdout 95% with group=subject"),
    ],
)
def test_every_count_equals_the_reference(rows, classes, study):
    comparison = run(f"{POLICIES}study {study}", messy(rows, classes, rows))
    decisions = {name: frame.to_dicts() for name, frame in rows_of(comparison).items()}
    expected = {name: reference.metrics(each, list(classes)) for name, each in decisions.items()}
    assert rows < 4096 or len(decisions["sets"]) > 4096
    assert len(classes) == 2 or any("&" in answer for answer in comparison["hyper"].table.answers)
    for name, policy in comparison.policies.items():
        assert {metric: policy.metrics[metric].value for metric in expected[name]} == pytest.approx(expected[name])
        by_class = {label: each.value for label, each in policy.class_accuracy.items()}
        assert by_class == pytest.approx(reference.class_accuracy(decisions[name], classes))
        table = policy.table
        assert reference.answer_counts(decisions[name], list(classes)) == {
            (truth, given): count
            for truth, line in zip(table.truths, table.counts, strict=True)
            for given, count in zip(table.answers + table.outcomes, line, strict=True)
            if count
        }
        for metric, gap in policy.versus_baseline.items():
            assert gap.value == pytest.approx(expected[name][metric] - expected["sets"][metric], abs=1e-9)
            assert gap.low < gap.value < gap.high
        for each in policy.metrics.values():
            assert each.low is None or each.low <= each.value <= each.high
    gaps = [gap for policy in comparison.policies.values() for gap in policy.versus_baseline.values()]
    assert [gap.p_holm for gap in gaps] == pytest.approx(reference.holm([gap.p for gap in gaps]), rel=1e-4)


@pytest.mark.parametrize(
    ("sentence", "values"),
    [
        ("reject by betP below {} then argmax betP", ["0.8", "0", "0.5", "1"]),
        ("argmax pl over 2^Θ with r=0.5 then reject by entropy above {}", ["0.3", "1.2", "0.9"]),
        ("reject by margin with rate={} then argmax betP", ["0.05", "0.3"]),
        ("reject by betP below {} then reject by margin with rate=10% then argmax betP", ["0.4", "0.6"]),
        ("reject by betP below {} then conformal with coverage=80%", ["0.4", "0.6"]),
        ("argmax pl over 2^Θ with r=0.5 then when imprecise (reject by betP below {})", ["0.45", "0.55"]),
    ],
)
def test_a_sweep_equals_its_policies_run_alone(sentence, values):
    frame = probabilities(400).with_columns(p_A=pl.when(pl.int_range(400) % 50 > 0).then("p_A"))
    swept = run(f"{GIVEN}policy p = " + sentence.format(f"each [{', '.join(values)}]"), frame)
    decisions = rows_of(swept)
    for value, (name, member) in zip(values, swept.policies.items(), strict=True):
        alone = run(f"{GIVEN}policy p = " + sentence.format(value), frame)
        assert decisions[name].equals(rows_of(alone)["p"])
        assert member.table == alone["p"].table
        assert member.risk_coverage == alone["p"].risk_coverage
        for metric, each in member.metrics.items():
            assert vars(each) == pytest.approx(vars(alone["p"].metrics[metric]), abs=1e-9)


def test_a_member_of_a_sweep_can_be_the_baseline():
    comparison = run(
        f"{GIVEN}policy p = reject by betP below each [0.7, 0.5, 0.9] then argmax betP", probabilities(300)
    )
    first, *others = comparison.policies.values()
    for each in others:
        gap = each.metrics["error"].value - first.metrics["error"].value
        assert each.versus_baseline["error"].value == pytest.approx(gap)


def test_a_row_pays_once_for_each_view_that_it_reaches():
    text = """
features cheap = columns "x0" with cost=2
features dear = columns "x1", "x2" with cost=10
evidence first = logistic using cheap
evidence second = logistic using cheap + dear
policy p = reject by betP using first below each [0, 0.5, 0.7] then argmax betP using second
"""
    comparison = run(text, blobs(150))
    for name, rows in rows_of(comparison).items():
        assert comparison[name].metrics["cost"].value == pytest.approx(2 + 10 * (rows["outcome"] == "decided").mean())
