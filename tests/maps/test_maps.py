"""Applying a model of tiles: the decisions, the label raster and the overlay."""

import tracemalloc
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from polars.testing import assert_frame_equal
from skimage import data

import demur
from demur.maps import DecisionMap
from demur.maps.legend import UNCOVERED, Entry
from demur.shipping import on_tiles
from demur_dsl.errors import InputError
from tests.conftest import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::demur.DemurWarning")


@pytest.fixture(scope="module")
def model():
    return demur.fit(ROOT / "specs/textures.policy", "map")


@pytest.fixture(scope="module")
def scene():
    parts = (
        data.brick()[:101, :70],
        data.grass()[:101, :70],
        data.gravel()[:101, :70],
        np.full((101, 41), 255, np.uint8),
    )
    return np.hstack(parts)


def test_a_tile_in_a_strip_is_decided_as_it_is_alone(model, scene, monkeypatch):
    monkeypatch.setattr(on_tiles, "_STRIP_TILES", 100)
    rows = model.apply(scene, step=5).to_frame()
    assert rows.select("y1", "x1").rows() == [(y, x) for y in range(0, 70, 5) for x in range(0, 220, 5)]
    rows = rows[::7]
    alone = model.apply([scene[y1:y2, x1:x2] for x1, y1, x2, y2 in rows.select("x1", "y1", "x2", "y2").rows()])
    assert_frame_equal(*(each.select("outcome", "decision", "score") for each in (rows, alone.to_frame())))
    assert {"brick", "grass", "gravel", None} < {*rows["decision"]}


@pytest.mark.parametrize("step", [8, 32, 44])
def test_a_pixel_takes_the_decision_of_the_nearest_tile_that_holds_it(model, scene, step):
    decisions = model.apply(scene, step=step)
    (found,), nearest, expected = decisions.maps, np.full(scene.shape, np.inf), np.zeros(scene.shape, int)
    value_of = {(outcome, decision): value for value, outcome, decision, _ in found.legend.rows()}
    distances = np.hypot(*(np.indices((32, 32)) - 15.5))
    for x, y, outcome, decision in decisions.to_frame().select("x1", "y1", "outcome", "decision").rows():
        square = np.s_[y : y + 32, x : x + 32]
        expected[square][distances < nearest[square]] = value_of[outcome, decision]
        nearest[square] = np.minimum(nearest[square], distances)
    assert_array_equal(found.labels, expected)
    assert found.legend["tiles"].sum() == len(decisions)


def test_the_command_writes_a_map_of_each_image(model, scene, save, cli, tmp_path):
    model.save(tmp_path / "model.demur")
    for name, pixels in (("a/scene", scene), ("b/Scene", scene[:, ::-1]), ("small", scene[:9])):
        save(f"images/{name}.png", pixels)
    done = cli("apply", "model.demur", "images", "--map", "maps", "--step", 8, "--out", "tiles.csv")
    assert "small.png: at 251 × 9 it is smaller than a tile" in done.stderr
    assert {path.name for path in (tmp_path / "maps").iterdir()} == {
        f"{stem}.{kind}" for stem in ("scene", "Scene-2") for kind in ("labels.png", "overlay.png", "legend.csv")
    }
    (expected,) = model.apply(scene, step=8).maps
    assert_array_equal(Image.open(tmp_path / "maps/scene.labels.png"), expected.labels)
    assert_array_equal(Image.open(tmp_path / "maps/scene.overlay.png"), expected.overlay())
    assert_frame_equal(pl.read_csv(tmp_path / "maps/scene.legend.csv"), expected.legend)
    assert len(pl.read_csv(tmp_path / "tiles.csv")) == 2 * expected.grid.size + 1


def drawn(entries):
    """A square for each entry, on flat grey."""
    shape, grid = (72, 72 * len(entries)), np.arange(1, len(entries) + 1)[None]
    return DecisionMap("map", shape, 72, 72, grid, (Entry(UNCOVERED), *entries), np.full(shape, 128, np.uint8))


def test_every_kind_of_decision_can_be_told_from_the_others():
    sets = [[(0,)], [(1,)], [(2,)], [(1,), (2,)], [(0,), (1,)], [(1, 2)], [(0, 1)], [(0,), (1, 2)], [(0,), (1,), (2,)]]
    entries = [Entry("decided", "set", tuple(terms)) for terms in sets]
    entries += [Entry(outcome) for outcome in ("rejected", "deferred", "invalid")]
    picture = np.asarray(drawn(entries).overlay(), float)
    squares = np.split(picture[:72], len(entries), axis=1)
    assert min(abs(one - other).mean() for one, other in combinations(squares, 2)) > 15
    # Without colour, a class is plain and all else has a pattern, even where its classes are equally light.
    assert [np.std(square @ [0.3, 0.59, 0.11]) > 20 for square in squares] == [False] * 3 + [True] * 9


def test_the_legend_tells_names_apart_by_their_accents_and_script():
    pictures = [drawn([Entry("decided", name, ((0,),))]).overlay().tobytes() for name in ("é", "ü", "ж", "ы")]
    assert len(set(pictures)) == 4


def test_a_raster_of_more_than_256_answers_has_16_bits(tmp_path):
    entries = [Entry("decided", f"class {place}", ((place,),)) for place in range(300)]
    drawn(entries).save(tmp_path / "many")
    assert np.asarray(Image.open(tmp_path / "many.labels.png"))[0, ::72].tolist() == [*range(1, 301)]


def test_a_longer_image_takes_no_more_memory_for_its_tiles(model, save, monkeypatch):
    monkeypatch.setattr(on_tiles, "_STRIP_TILES", 500)
    way, peaks = on_tiles.OnTiles(model.fitted, on_tiles.Options(step=4)), []
    for height in (64, 64, 512):
        path = save("image.png", data.gravel()[:height])
        tracemalloc.start()
        rows = sum(map(len, way.stream([str(path)], lambda _: None)))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert rows == 121 * 121
    assert peaks[2] < 1.2 * peaks[1]


@pytest.mark.parametrize("step", [0, 2.5, 10**30])
def test_a_step_is_a_number_of_pixels(model, scene, step):
    with pytest.raises(InputError, match="`step` is a whole number of pixels"):
        model.apply(scene, step=step)
