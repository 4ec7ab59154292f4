"""`minimise cost` and `undominated` against the reference."""

import numpy as np
import pytest

import demur
from tests.belief.draws import by_row, draw, model, one_versus_rest, seeded
from tests.reference import acts, rules
from tests.reference.choices import best

CASES = [(4, "none", kind) for kind in ("simple", "sparse", "subnormal", "dense")] + [(4, "at most 2", "sparse")]


@pytest.fixture
def costs(tmp_path):
    """Writes a table of losses with its rows and columns backwards, as both are bound by name."""

    def write(table):
        classes = list(next(iter(table.values())))[::-1]
        lines = [
            ["act", *classes],
            *([name, *(str(table[name][each]) for each in classes)] for name in reversed(table)),
        ]
        (path := tmp_path / "costs.csv").write_text("".join(",".join(line) + "\n" for line in lines), encoding="utf-8")
        return f'costs="{path.as_posix()}"'

    return write


def losses(random, venn, names, coarse):
    values = random.integers(0, 4, (len(names), len(venn.classes))) if coarse else random.random((len(names), 4)) * 9
    return {name: dict(zip(venn.classes, row, strict=True)) for name, row in zip(names, values.tolist(), strict=True)}


@pytest.mark.parametrize("coarse", [False, True])
@pytest.mark.parametrize(
    ("attitude", "optimism"),
    [
        ("pignistic", None),
        ("pessimistic", None),
        ("optimistic", None),
        ("hurwicz", 0.3),
        *(("owa", each) for each in (0, 0.2, 0.5, 0.9, 1)),
    ],
)
def test_least_expected_loss(attitude, optimism, coarse, costs):
    names = ["A", "B", "C", "D", "A|B", "B|C|D", "reject", "defer"]
    for count, overlap, kind in CASES:
        batch = draw(random := seeded(attitude, optimism, kind), venn := model(count, overlap), kind, 12, coarse)
        table = losses(random, venn, names, coarse)
        options = f"{costs(table)}, attitude={attitude}" + ("" if optimism is None else f", optimism={optimism}")
        found = demur.decide(f"minimise cost with {options}", batch.engine()).to_frame().to_dicts()
        for row, mass in zip(found, batch.rows, strict=True):
            gains = {name: -acts.expected_loss(venn, mass, act, attitude, optimism) for name, act in table.items()}
            choice = best(gains, names.index)
            assert (row["decision"] or {"rejected": "reject", "deferred": "defer"}[row["outcome"]]) == choice.element
            assert row["score"] == (row["decision"] and pytest.approx(-choice.score))
            assert ("a tie" in row["reason"]) == choice.tied


def test_a_costly_miss_changes_the_answer_and_a_cheap_reject_changes_it_again(costs):
    masses = demur.Masses([[0.5, 0.3, 0.2]], ["A", "B", "C"])
    table = {"A": {"A": 0, "B": 1, "C": 10}, "B": {"A": 1, "B": 0, "C": 10}, "C": {"A": 1, "B": 1, "C": 0}}
    assert demur.decide(f"minimise cost with {costs(table)}", masses).decision.tolist() == ["C"]
    table["reject"] = dict.fromkeys("ABC", 0.5)
    assert demur.decide(f"minimise cost with {costs(table)}", masses).outcome.tolist() == ["rejected"]


def test_an_act_may_be_an_intersection(costs):
    table = {"A": {"A": 0, "B": 1}, "B": {"A": 1, "B": 0}, "A&B": {"A": 0.3, "B": 0.3}}
    masses = demur.Masses([[0.5, 0.5], [0.1, 0.9]], ["A", "B"])
    assert demur.decide(f"minimise cost with {costs(table)}", masses).decision.tolist() == ["A&B", "B"]


def kept(decisions):
    return [np.flatnonzero(row).tolist() for row in decisions.sets]


@pytest.mark.parametrize("coarse", [False, True])
@pytest.mark.parametrize("tabled", [False, True])
@pytest.mark.parametrize("criterion", acts.CRITERIA)
def test_undominated(criterion, tabled, coarse, costs):
    for count, overlap, kind in CASES:
        batch = draw(random := seeded(tabled, coarse, kind), venn := model(count, overlap), kind, 12, coarse)
        table = losses(random, venn, venn.classes, coarse) if tabled else dict(enumerate(acts.zero_one(venn)))
        decisions = demur.decide(
            f"undominated by {criterion}" + (f" with {costs(table)}" if tabled else ""), batch.engine()
        )
        assert kept(decisions) == [acts.CRITERIA[criterion](venn, row, [*table.values()]) for row in batch.rows], kind


@pytest.mark.parametrize("tabled", [False, True])
def test_e_admissibility_drops_a_class_that_is_best_for_no_probability(tabled, costs):
    masses = demur.Masses([[0.7, 0.3], [0.6, 0.4]], ["A|B", "C"])
    table = dict(zip("ABC", acts.zero_one(model(3)), strict=True))
    options = f" with {costs(table)}" if tabled else ""
    assert demur.decide(f"undominated by maximality{options}", masses).sets.all()
    assert demur.decide(f"undominated by e_admissibility{options}", masses).sets.sum(axis=1).tolist() == [2, 3]


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("criterion", acts.CRITERIA)
def test_undominated_on_one_versus_rest_evidence(criterion, ordered):
    batches = one_versus_rest(seeded(), venn := model(6), 5, ordered)
    decisions = demur.decide(f"undominated by {criterion}", demur.combine([batch.engine() for batch in batches]))
    rows = [rules.dempster(venn, row) for row in by_row(batches)]
    assert kept(decisions) == [acts.CRITERIA[criterion](venn, row, acts.zero_one(venn)) for row in rows]


@pytest.mark.parametrize("criterion", acts.CRITERIA)
def test_every_tied_class_is_undominated(criterion):
    masses = demur.Masses([[0, 0, 1], [0.5, 0.5, 0]], ["A", "B", "Θ"], ["A", "B", "C"])
    assert demur.decide(f"undominated by {criterion}", masses).decision.tolist() == ["A|B|C", "A|B"]


def test_undominated_refuses_acts_that_are_no_classes(costs):
    table = {"A": {"A": 0, "B": 1}, "B": {"A": 1, "B": 0}, "reject": {"A": 0.3, "B": 0.3}}
    with pytest.raises(demur.PolicyError, match="one row for each class"):
        demur.decide(f"undominated with {costs(table)}", demur.Masses([[0.5, 0.5]], ["A", "B"]))
