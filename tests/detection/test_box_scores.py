import numpy as np
import pytest

from demur.detection.scoring import Tally

A, B, FAR = (0, 0, 10, 10), (20, 0, 30, 10), (50, 50, 60, 60)


def tally(*images, iou=0.5):
    shaped = [
        (np.reshape(found, (-1, 4)), np.array(scores, float), np.reshape(true, (-1, 4)))
        for found, scores, true in images
    ]
    return Tally.of(shaped, iou), np.ones(len(images), int)


def test_a_worked_example():
    """In order: right, false, false (A again), right, right. One true box is never found."""
    result, every = tally(([A, A, B], [5, 3, 2], [A, B]), ([FAR, A], [4, 1], [A, B]), ([], [], []))
    assert result.counts(2, every) == {"detection_rate": (2, 4), "false_detection_rate": (2, 4), "false_boxes": (2, 3)}
    assert result.average_precision(every) == pytest.approx((1 + 3 / 5 + 3 / 5) / 4)


def test_the_order_of_equal_scores_does_not_matter():
    for found in ([A, FAR], [FAR, A]):
        result, every = tally((found, [1, 1], [A]))
        assert result.average_precision(every) == 0.5


@pytest.mark.parametrize(("iou", "found"), [(0.3, 1), (0.31, 0)])
def test_a_box_is_right_from_the_iou(iou, found):
    result, every = tally(([(0, 0, 10, 3)], [1], [A]), iou=iou)
    assert result.counts(0, every)["detection_rate"] == (found, 1)


def test_no_boxes_give_no_precision():
    assert np.isnan(Tally.average_precision(*tally(([A], [1], []))))
    assert Tally.average_precision(*tally(([], [], [A]))) == 0
