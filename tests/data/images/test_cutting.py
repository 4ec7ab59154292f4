"""`tiles` and `windows`: where the squares lie, what their truth is, and which stay in one fold."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from demur.data.dataset import LEFT_OUT, MIXED, UNKNOWN


def noise(height, width, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width), np.uint8)


def corners(dataset):
    return dataset.table.cells.select("x1", "y1", "x2", "y2").rows()


def test_tiles_take_their_images_pixels_label_and_group(save, loaded):
    images = {"a/1.png": noise(12, 17), "b/2.png": noise(8, 8, 1)}
    for name, image in images.items():
        save(f"set/{name}", image)
    classes, dataset, _ = loaded('"set" then tiles 8 with step=4')
    assert corners(dataset) == [(x, y, x + 8, y + 8) for y in (0, 4) for x in (0, 4, 8)] + [(0, 0, 8, 8)]
    assert (classes, dataset.truth.tolist(), dataset.groups.tolist()) == (("a", "b"), [0] * 6 + [1], [0] * 6 + [1])
    read = np.concatenate([dataset.images.read(run) for run in dataset.images.runs(np.arange(7))])
    for row, (name, (x1, y1, x2, y2)) in enumerate(zip(dataset.table.text("id"), corners(dataset), strict=True)):
        assert_array_equal([read[row], dataset.images.image(row)], [images[name][y1:y2, x1:x2]] * 2)


@pytest.mark.parametrize(("step", "trace"), [(8, 0), (1, 0), (3, 0.25)])
def test_a_tile_is_labelled_with_all_that_its_mask_holds(save, loaded, step, trace):
    mask = np.kron(np.random.default_rng(2).integers(0, 3, (3, 4)), np.ones((19, 19))).astype(np.uint8)
    save("set/one.jpg", noise(*mask.shape))
    save("masks/one.png", mask * 100)
    legend = "legend={0: a, 100: b, 200: c}"
    _, dataset, _ = loaded(f'"set" with masks="masks", {legend} then tiles 8 with step={step}, trace={trace}')
    held = [
        [name for code, name in enumerate("abc") if np.mean(mask[y1:y2, x1:x2] == code) > trace]
        for x1, y1, x2, y2 in corners(dataset)
    ]
    assert dataset.table.text("label").to_list() == ["&".join(each) for each in held]
    assert_array_equal(dataset.truth <= MIXED, [len(each) > 1 for each in held])


@pytest.mark.parametrize(
    ("mode", "legend"), [("P", "{0: a, 1: b}"), ("RGB", '{0: a, "#FF8000": b}'), ("1", "{0: a, 255: b}")]
)
def test_a_mask_may_have_a_palette_colours_or_one_bit(save, loaded, mode, legend):
    mask = Image.fromarray(np.repeat([[0] * 4 + [1] * 4], 4, axis=0).astype(np.uint8))
    mask.putpalette([0, 0, 0, *((255, 255, 255) if mode == "1" else (255, 128, 0))])
    save("set/one.png", noise(4, 8))
    save("masks/one.png", mask.convert(mode))
    _, dataset, _ = loaded(f'"set" with masks="masks", legend={legend} then tiles 4')
    assert dataset.table.text("label").to_list() == ["a", "b"]


def test_mixtures_follow_the_roles_of_their_labels(save, loaded):
    halves = [1, 1, 2, 2, 1, 2, 1, 3, 1, 4, 1, 5, 4, 4]
    save("set/one.png", noise(4, 28))
    save("masks/one.png", np.tile(np.repeat(halves, 2), (4, 1)).astype(np.uint8))
    legend = "legend={1: rock, 2: sand, 3: cobble, 4: ripple, 5: shadow}"
    roles = "classes hard=[rock, cobble], sand\nunknown ripple"
    _, dataset, _ = loaded(f'"set" with masks="masks", {legend} then tiles 4\n{roles}')
    truth = [dataset.mixtures[MIXED - code] if code <= MIXED else code for code in dataset.truth]
    assert truth == [0, 1, (0, 1), 0, (0, UNKNOWN), LEFT_OUT, UNKNOWN]
    assert dataset.everything().known.rows.tolist() == [0, 1, 3]


@pytest.mark.parametrize(
    "header", ["file,x1,y1,x2,y2,label\none,4,0,10,4", "image,x,y,width,height,class\none,4,0,6,4"]
)
def test_boxes_label_tiles(save, loaded, tmp_path, header):
    save("set/one.png", noise(4, 16))
    (tmp_path / "boxes.csv").write_text(f"{header},car\n")
    classes, dataset, _ = loaded('"set" with boxes="boxes.csv" then tiles 4')
    assert classes == ("car", "background")
    assert dataset.table.text("label").to_list() == ["background", "car", "background&car", "background"]


def test_labels_of_boxes_under_another_name_are_not_passed_over_in_silence(save, loaded, tmp_path):
    save("set/one.png", noise(4, 16))
    (tmp_path / "boxes.csv").write_text("file,x1,y1,x2,y2,kind\none,4,0,8,4,car\n")
    assert "every box is a `target`" in loaded('"set" with boxes="boxes.csv" then tiles 4')[2]
    assert loaded('"set" with boxes="boxes.csv", label=kind then tiles 4')[0] == ("car", "background")


def test_windows_are_centred_on_boxes_and_the_background_is_every_square_that_touches_none(save, loaded, tmp_path):
    save("set/one.png", noise(30, 40))
    covered = np.zeros((30, 40), bool)
    covered[10:14, 20:26] = covered[27:, :2] = True
    (tmp_path / "boxes.csv").write_text("file,x1,y1,x2,y2\none.png,20,10,26,14\none.png,-3,27,2,33\n")
    classes, dataset, notes = loaded('"set" with boxes="boxes.csv" then windows 8 with background=5000')
    free = [(x, y, x + 8, y + 8) for y in range(23) for x in range(33) if not covered[y : y + 8, x : x + 8].any()]
    assert corners(dataset) == [(19, 8, 27, 16), (0, 22, 8, 30), *free]
    assert (classes, dataset.truth.tolist()) == (("target", "background"), [0, 0] + [1] * len(free))
    assert "fewer than 5000 background windows fit in `one.png`" in notes
    draws = [loaded(f'"set" with boxes="boxes.csv" then windows 8\nstudy folds with seed={seed}') for seed in (0, 0, 1)]
    first, again, other = (corners(dataset) for _, dataset, _ in draws)
    assert len(first) == 12
    assert first == again != other
