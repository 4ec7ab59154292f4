import colorsys

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from skimage import data

import demur
from demur.features.descriptors import colour_patches, hsv_pixels, sift
from demur.features.saliency import rank_superpixels, saliency

DISC = np.hypot(*np.mgrid[-30:30, -40:40]) < 15
PHOTOGRAPH = data.astronaut()[::8, ::8]


def everywhere(places):
    return np.ones(len(places), bool)


def flower(colour, ground):
    noise = np.random.default_rng(0).integers(0, 12, (*DISC.shape, 3))
    return (np.where(DISC[..., None], colour, ground) + noise).astype(np.uint8)


def test_hsv_is_that_of_the_standard_library():
    expected = [colorsys.rgb_to_hsv(*pixel / 255) for pixel in PHOTOGRAPH[:4].reshape(-1, 3)]
    assert hsv_pixels(PHOTOGRAPH[:4], everywhere).values == pytest.approx(255 * np.array(expected), abs=0.6)


@pytest.mark.parametrize(
    ("describe", "turns"),
    [
        (colour_patches, True),
        (lambda *given: sift(*given, "yellow_blue", "dense"), True),
        (lambda *given: sift(*given, "grey", "upright"), False),
    ],
)
def test_turned_descriptors_survive_a_quarter_turn(describe, turns):
    first, second = (describe(np.rot90(PHOTOGRAPH, times).copy(), everywhere) for times in (0, 1))
    moved = np.column_stack([1 - first.places[:, 1], first.places[:, 0]])
    same = cdist(moved[:400], second.places[:484]).argmin(axis=1)
    gaps = cdist(first.values[:400], second.values[same])
    assert (np.median(gaps.diagonal()) < 0.2 * np.median(gaps)) == turns


def test_what_differs_from_the_borders_is_salient():
    found = saliency(flower([230, 200, 20], [30, 110, 40]))
    assert np.mean((found >= found.mean()) == DISC) > 0.98
    assert (saliency(np.full((40, 40), 9, np.uint8)) == 255).all()


def test_ranking_follows_its_definition():
    labels, colours = np.arange(49).reshape(7, 7), np.random.default_rng(0).uniform(0, 100, (49, 3))
    sides = [labels[0], labels[-1], labels[:, 0], labels[:, -1]]
    border, places = np.isin(np.arange(49), sides), np.argwhere(labels >= 0)
    linked = ((cdist(places, places, "cityblock") <= 2) | np.outer(border, border)) & ~np.eye(49, dtype=bool)
    gaps = cdist(colours, colours)
    weights = linked * np.exp(-10 * (gaps - gaps[linked].min()) / np.ptp(gaps[linked]))
    affinity = np.linalg.inv(np.diag(weights.sum(axis=1)) - 0.99 * weights) * (1 - np.eye(49))

    def ranked(queries):
        scores = affinity[:, queries].sum(axis=1)
        return (scores - scores.min()) / np.ptp(scores)

    unlike = np.prod([1 - ranked(side) for side in sides], axis=0)
    assert rank_superpixels(labels, colours) == pytest.approx(ranked(unlike >= unlike.mean()))


@pytest.mark.parametrize(("region", "follows_the_flower"), [("whole", False), ("foreground", True), ("salient", True)])
def test_a_region_describes_the_flower_and_not_its_ground(region, follows_the_flower):
    yellow, purple, grass, soil = [230, 200, 20], [150, 40, 200], [30, 110, 40], [70, 40, 30]
    images = [flower(yellow, grass), flower(yellow, soil), flower(purple, grass)]
    first, same_flower, same_ground = demur.extract(f"hsv_words with words=16, region={region}", images)
    assert (abs(first - same_flower).sum() < abs(first - same_ground).sum()) == follows_the_flower
