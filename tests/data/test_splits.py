import numpy as np
import pytest

from demur.data.splits import deal, draw, generator, inner_folds

TRUTH = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [60, 33, 8]))


@pytest.mark.parametrize("count", [2, 5, 10])
def test_folds_are_level_in_each_class_and_in_all(count):
    folds = deal(TRUTH - 1, None, count, generator(0))
    for rows in (TRUTH >= 0, TRUTH == 0, TRUTH == 1, TRUTH == 2):
        assert np.ptp(np.bincount(folds[rows], minlength=count)) <= 1


def test_each_purpose_has_its_own_stream():
    first, again, other = (deal(TRUTH, None, 5, generator(0, "folds", repeat)).tolist() for repeat in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize("seed", range(5))
def test_groups_stay_whole(seed):
    groups = np.random.default_rng(seed).integers(12, size=len(TRUTH)) * 3
    draws = [draw(TRUTH, groups, *sizes, generator(seed)) for sizes in [(0.3, None), (2, 3), (None, 4)]]
    for fit, held in [*inner_folds(TRUTH, groups, 5, seed), *draws]:
        assert min(fit.size, held.size) > 0
        assert not set(groups[fit]) & set(groups[held])


@pytest.mark.parametrize(
    ("test", "train", "trained", "tested"),
    [
        (0.25, None, [45, 25, 6], [15, 8, 2]),
        (3, None, [57, 30, 5], [3, 3, 3]),
        (3, 5, [5, 5, 5], [3, 3, 3]),
        (None, 5, [5, 5, 5], [55, 28, 3]),
    ],
)
def test_a_draw_takes_what_is_asked_of_each_class(test, train, trained, tested):
    fit, held = draw(TRUTH, None, test, train, generator(0))
    assert (np.bincount(TRUTH[fit]).tolist(), np.bincount(TRUTH[held]).tolist()) == (trained, tested)
    assert not set(fit) & set(held)


@pytest.mark.parametrize("test", [0.25, 25])
def test_groups_of_mixed_classes_give_the_size_asked_for(test):
    truth, groups = np.random.default_rng(0).integers(10, size=1000), np.arange(1000) // 50
    assert len(draw(truth, groups, test, None, generator(0))[1]) == 250
