"""Bad masks, boxes and images get a message that names the file, or a sound result."""

import numpy as np
import pytest

import demur
from demur_dsl.diagnostics import PolicyError
from demur_dsl.errors import DemurWarning, InputError

pytestmark = pytest.mark.filterwarnings("ignore::demur.DemurWarning")

REST = """
features texture = glcm
features grey = moments
features waves = spectrum
features shares = histogram
evidence logistic using texture + grey + waves + shares
policy plain = argmax betP
study folds 3
"""
FOLDERS = 'data images "set" then tiles 16'


@pytest.fixture
def run(tmp_path):
    return lambda data: demur.run(data + REST, data_dir=tmp_path)


@pytest.fixture
def folders(save):
    for number, image in enumerate(np.random.default_rng(0).normal(size=(6, 32, 32))):
        save(f"set/{'ab'[number % 2]}/{number}.png", 100 + image * (5, 20)[number % 2])


@pytest.mark.parametrize(
    ("mask", "message"),
    [
        (np.zeros((16, 40)), "2.png: the mask is 40 × 16, and its image is 48 × 16"),
        (np.full((16, 48), 127), "2.png: `legend` gives no label to the value `127`"),
        (np.arange(768).reshape(16, 48) % 100, "2.png: the mask holds 100 labels"),
        (b"no image", "2.png: it is no image in a known format"),
        (None, "masks: there is no mask for `2.png`"),
    ],
)
def test_a_bad_mask_is_named(masked, save, run, tmp_path, mask, message):
    (path := tmp_path / "masks/2.png").unlink()
    if isinstance(mask, bytes):
        path.write_bytes(mask)
    elif mask is not None:
        save("masks/2.png", mask)
    with pytest.raises(InputError, match=message):
        run(masked)


@pytest.mark.parametrize("cut", ["windows 16", "tiles 16"])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1.png,48,2,60,9", "boxes.csv:2: the box 48, 2, 60, 9 lies outside its image, which is 48 × 16"),
        ("1.png,-9,2,0,9", "boxes.csv:2: the box -9, 2, 0, 9 lies outside its image"),
        ("1.png,20,2,3,9", "boxes.csv:2: the box has no area"),
        ("1.png,20,2,nan,9", "boxes.csv:2: column `x2`"),
        ("1.png,2,2,9,9\n9.png,2,2,9,9", "boxes.csv:3: .* no image that is found by the name `9.png`"),
        ("1.png,0.2,0.2,0.5,0.6", "boxes.csv: every box is within one pixel; give pixels, not shares"),
    ],
)
def test_a_bad_box_is_named(masked, run, tmp_path, cut, line, message):
    (tmp_path / "boxes.csv").write_text(f"file,x1,y1,x2,y2\n{line}\n")
    with pytest.raises(InputError, match=message):
        run(f'data images "images" with boxes="boxes.csv" then {cut}')


def test_an_image_smaller_than_a_tile_is_one_invalid_row(folders, save, run, tmp_path):
    small = save("set/a/small.png", np.zeros((8, 40)))
    reason = f"{small}: at 40 × 8 it is smaller than a tile of 16 × 16"
    assert run(FOLDERS).decisions().filter(outcome="invalid")["reason"].to_list() == [reason]
    applied = demur.fit(FOLDERS + REST, data_dir=tmp_path).apply([small, tmp_path / "set/a/0.png"])
    assert applied.to_frame().select("outcome", "reason").row(0) == ("invalid", reason)
    assert (len(applied), len(applied.maps)) == (5, 1)


def test_with_masks_it_has_no_label_and_is_left_out(masked, save, run):
    save("images/2.png", np.zeros((8, 48)))
    with pytest.warns(DemurWarning, match="2.png: at 48 × 8 it is smaller than a tile of 16 × 16; it is left out"):
        assert len(run(masked).decisions()) == 15
    with pytest.raises(InputError, match="images: no image gives a square of 64 × 64"):
        run(masked.replace("tiles 16", "tiles 64"))


def test_flat_tiles_are_decided_with_a_finite_score(folders, save, run):
    for name, level in (("a/black", 0), ("b/white", 255), ("a/grey", 100)):
        save(f"set/{name}.png", np.full((16, 16), level))
    rows = run(FOLDERS).decisions()
    assert rows["outcome"].to_list() == ["decided"] * 27
    assert np.isfinite(rows["score"].to_numpy()).all()


def test_one_image_is_told_how_to_make_folds(masked, run, tmp_path):
    for number in range(1, 6):
        (tmp_path / f"images/{number}.png").unlink()
    with pytest.raises(PolicyError, match="add groups, or group tiles by place"):
        run(masked)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("builtin iris then tiles 8", "cuts up images, and these rows are none"),
        ("builtin textures then windows 8", "centred on boxes, and there are none"),
        ("builtin textures then tiles 32 with block=16", "holds no tile of 32"),
        ("builtin textures then tiles 32 with join=[brick]", "joined from two labels"),
        ("builtin textures then tiles 32 with join=[brick&gras]", "no tile is labelled `gras`"),
        ('images "set" with masks="masks"', "label parts of an image"),
    ],
)
def test_a_cut_that_cannot_be_made_says_why(run, data, message):
    with pytest.raises(PolicyError, match=message):
        run(f"data {data}")
