"""`argmax` and `nearest` against a search of every candidate: the answer, the score, and whether there was a tie."""

from functools import partial

import pytest

import demur
from tests.belief.agreement import assert_same_choices
from tests.belief.draws import by_row, draw, model, one_versus_rest, seeded
from tests.reference import choices, rules
from tests.reference.measures import MEASURES, dsmp

pytestmark = pytest.mark.filterwarnings("ignore::demur.DemurWarning")
every_measure = pytest.mark.parametrize("measure", MEASURES)
every_grain = pytest.mark.parametrize("coarse", [False, True], ids=["continuous", "coarse"])
OVERLAPS = [(3, "any"), (4, "any"), (4, "at most 2"), (4, "only A&B, B&C")]


def assert_argmax(masses, venn, rows, measure, over=None, r=None, window=None, weights=None):
    options = [] if r is None else [f"r={r}"]
    options += [f"specificity {window[0]}..{window[1]}"] if window else []
    options += ["weights={" + ", ".join(f"{x}: {w}" for x, w in weights.items()) + "}"] if weights else []
    sentence = (
        f"argmax {measure}" + (f" over {over}" if over else "") + (" with " if options else "") + ", ".join(options)
    )
    sizes = window and [each if isinstance(each, int) else len(venn.read(each)) for each in window]
    factors = {venn.read(text): weight for text, weight in (weights or {}).items()}
    expected = [row and choices.argmax(venn, row, MEASURES[measure], over, r or 0, sizes, factors) for row in rows]
    assert_same_choices(demur.decide(sentence, masses), venn, expected)


def on_own_model(batch):
    return partial(assert_argmax, batch.engine(), batch.venn, batch.rows)


def on_overlap_model(batch, venn):
    rows = [venn.reread(row, batch.venn) for row in batch.rows]
    return partial(assert_argmax, batch.engine(venn.overlap), venn, rows)


@every_measure
@every_grain
@pytest.mark.parametrize("kind", ["simple", "shuffled", "bayesian", "sparse", "subnormal"])
@pytest.mark.parametrize("count", [3, 6])
def test_over_classes_and_their_unions(count, kind, coarse, measure):
    check = on_own_model(draw(seeded(count, kind, measure), model(count), kind, 8, coarse))
    check(measure)
    check(measure, weights={"A": 0.5, "B": 2})
    for r in (0, 0.6, 1):
        check(measure, "2^Θ", r)
    check(measure, "2^Θ", window=(2, 2))
    check(measure, "2^Θ", 0.5, ("A|B", 5))


@every_measure
@every_grain
@pytest.mark.parametrize("shape", OVERLAPS)
@pytest.mark.parametrize("kind", ["simple", "subnormal", "hyper"])
def test_over_intersections(kind, shape, coarse, measure):
    if measure == "pl" and shape[1] == "any":
        shape = shape[0], "at most 2"
    random, venn = seeded(kind, shape, measure), model(*shape)
    made_on, kind = (venn, "sparse") if kind == "hyper" else (model(shape[0]), kind)
    check = on_overlap_model(draw(random, made_on, kind, 3 if measure == "dsmp" else 6, coarse), venn)
    check(measure, "D^Θ", 0.7)
    check(measure, "D^Θ", 1)
    check(measure, "D^Θ", 0.5, ("A&B", "A|B"))
    for size in (2, len(venn.singles[0]), len(venn.theta) - 1):
        check(measure, "D^Θ", window=(size, size))


@every_grain
@pytest.mark.parametrize("shape", OVERLAPS[1:])
def test_every_specificity_by_sorting(shape, coarse):
    venn = model(*shape)
    for made_on, kind in [(model(4), "simple"), (model(4), "dogmatic"), (venn, "dogmatic")]:
        check = on_overlap_model(draw(seeded(shape, kind), made_on, kind, 10, coarse), venn)
        for size in range(1, len(venn.theta) + 1):
            check("betP", "D^Θ", window=(size, size))


@every_measure
@every_grain
@pytest.mark.parametrize("shape", OVERLAPS[2:])
def test_evidence_made_on_intersections_is_read_on_its_own_model(shape, coarse, measure):
    check = on_own_model(draw(seeded(shape, measure), model(*shape), "sparse", 10, coarse))
    check(measure)
    check(measure, "2^Θ", 0.3)
    check(measure, "2^Θ", 0.1, (2, 3), {"A|B": 0.5, "C|D": 1.2})


@every_grain
@pytest.mark.parametrize("weight", [0, 0.8, 1, 1.25, 2])
@pytest.mark.parametrize("measure", ["bel", "pl", "betP"])
def test_weights_on_unions(measure, weight, coarse):
    batch = draw(seeded(measure, weight), model(6), "simple", 12, coarse)
    batch.values[:8] = batch.values[:8, batch.values[0].argsort()[::-1]]
    batch.values[:5].sort(axis=1)
    check = on_own_model(batch)
    check(measure, "2^Θ", 0.7, weights=dict.fromkeys(["F", "E|F", "D|F", "D|E|F", "Θ"], weight))
    check(measure, "2^Θ", 1, (2, 6), {"E|F": weight, "D|E": 0.5, "A": 3})


@every_grain
@pytest.mark.parametrize("weight", [0, 0.8, 1, 1.25])
@pytest.mark.parametrize("shape", OVERLAPS[1:3])
def test_weights_on_intersections(shape, weight, coarse):
    check = on_overlap_model(draw(seeded(shape, weight), model(4), "simple", 12, coarse), venn := model(*shape))
    check("betP", "D^Θ", 0.7, weights=dict.fromkeys(["A", "B", "C", "A&B", "A|B", "Θ"], weight))
    check("betP", "D^Θ", window=(len(venn.singles[0]),) * 2, weights=dict.fromkeys("ABD", weight))
    check("betP", "D^Θ", 1, weights={venn.write(x): weight for x in venn.elements(2)[:5]})


@every_measure
@every_grain
@pytest.mark.parametrize("ordered", [True, False])
def test_one_versus_rest_evidence(ordered, coarse, measure):
    batches = one_versus_rest(seeded(measure), venn := model(6), 3 if measure == "dsmp" else 8, ordered, coarse)
    fused = demur.combine([batch.engine() for batch in batches])
    rows = [rules.dempster(venn, row) for row in by_row(batches)]
    assert_argmax(fused, venn, rows, measure)
    assert_argmax(fused, venn, rows, measure, "2^Θ", 0.7, weights={"A|B": 1.3})
    rows = [row and rules.discounted(venn, row, 0.75) for row in rows]
    assert_argmax(demur.discount(fused, 0.75), venn, rows, measure, "2^Θ", 0.5)


@pytest.mark.parametrize("measure", ["bel", "pl"])
def test_dense_masses_on_nine_classes(measure):
    on_own_model(draw(seeded(measure), model(9), "dense", 2))(measure, "2^Θ", 0.8, (1, 8))


@every_grain
@pytest.mark.parametrize(
    ("count", "overlap", "high"),
    [
        (12, "none", 3),
        (20, "none", 2),
        (40, "none", 2),
        (66, "none", 2),
        (5, "any", 9),
        (7, "any", 5),
        (12, "at most 2", 2),
    ],
)
def test_frames_of_every_width(count, overlap, high, coarse):
    batch = draw(seeded(count, overlap), model(count), "simple", 3, coarse)
    over = "2^Θ" if overlap == "none" else "D^Θ"
    check = on_overlap_model(batch, model(count, overlap))
    check("pl" if overlap == "none" else "betP", over, 0.6, (1, high))


def test_dsmp_takes_its_epsilon():
    batch = draw(seeded(), model(4), "dense")
    expected = [choices.argmax(batch.venn, row, partial(dsmp, epsilon=0.3)) for row in batch.rows]
    assert_same_choices(demur.decide("argmax dsmp with epsilon=0.3", batch.engine()), batch.venn, expected)


@every_grain
@pytest.mark.parametrize("kind", ["simple", "bayesian", "sparse", "subnormal"])
@pytest.mark.parametrize("shape", [(3, "none"), (6, "none"), *OVERLAPS])
def test_nearest(shape, kind, coarse):
    venn = model(*shape)
    batch = draw(seeded(shape, kind), venn if kind == "sparse" else model(shape[0]), kind, 4, coarse)
    rows = [rules.normalised(venn.reread(row, batch.venn)) for row in batch.rows]
    decisions = demur.decide(f"nearest over {'2^Θ' if shape[1] == 'none' else 'D^Θ'}", batch.engine(venn.overlap))
    assert_same_choices(decisions, venn, [row and choices.nearest(venn, row, venn.elements()) for row in rows], 1e-7)


@pytest.mark.parametrize("shape", OVERLAPS[:3])
def test_nearest_union_to_evidence_made_on_intersections(shape):
    batch = draw(seeded(shape), venn := model(*shape), "sparse")
    expected = [choices.nearest(venn, row, venn.unions()) for row in batch.rows]
    assert_same_choices(demur.decide("nearest", batch.engine()), venn, expected)


@pytest.mark.parametrize("shape", [(6, "none"), *OVERLAPS[1:3]])
def test_weights_on_the_very_elements_that_would_win(shape):
    """Each winner in turn is weighted down, so that the search must find what the sort does not give."""
    random, venn = seeded(shape), model(*shape)
    over = "2^Θ" if shape[1] == "none" else "D^Θ"
    for kind in ("simple", "dogmatic", "bayesian") * 3:
        batch, weights = draw(random, model(shape[0]), kind, 1, coarse=True), {}
        row, size = venn.reread(batch.rows[0], batch.venn), len(venn.singles[0])
        window = (size, size + int(random.integers(2)))
        for _ in range(4):
            winner = choices.argmax(venn, row, MEASURES["betP"], over, 1, window, weights).element
            weights[winner] = float(random.choice([0, 0.5, 0.9]))
            written = {venn.write(x): weight for x, weight in weights.items()}
            on_overlap_model(batch, venn)("betP", over, 1, window, written)
