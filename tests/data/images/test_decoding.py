import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from demur.data.images import Unusable, as_grey, image_dataset
from demur.data.images.decoding import decode

COLOURS = np.random.default_rng(0).integers(0, 256, (6, 9, 3), np.uint8)


def test_the_content_tells_the_format(save):
    assert np.array_equal(decode(save("a.png", COLOURS, format="JPEG")), decode(save("a.jpg", COLOURS)))


@pytest.mark.parametrize("suffix", ["png", "tif", "pgm"])
@pytest.mark.parametrize("top", [200, 65536])
def test_sixteen_bits_are_kept_even_in_a_dark_image(save, suffix, top):
    deep = np.random.default_rng(0).integers(0, top, (6, 9), np.uint16)
    read = decode(save(f"a.{suffix}", deep))
    assert read.dtype == np.uint16
    assert np.array_equal(read, deep)


def test_a_palette_gives_colours_not_indices(save):
    indexed = Image.fromarray(np.arange(54, dtype=np.uint8).reshape(6, 9))
    indexed.putpalette(COLOURS.tobytes())
    assert np.array_equal(decode(save("a.png", indexed)), COLOURS)


def test_what_is_transparent_shows_white(save):
    rgba = np.array([[[200, 0, 0, 255], [200, 0, 0, 0], [0, 0, 0, 51]]], np.uint8)
    assert decode(save("rgba.png", rgba)).tolist() == [[[200, 0, 0], [255, 255, 255], [204, 204, 204]]]
    assert decode(save("la.png", rgba[..., [0, 3]])).tolist() == [[200, 255, 204]]
    palette = Image.fromarray(np.array([[0, 1]], np.uint8))
    palette.putpalette([9, 8, 7, 1, 2, 3])
    assert decode(save("p.png", palette, transparency=1)).tolist() == [[[9, 8, 7], [255, 255, 255]]]


def test_cmyk_becomes_rgb(save):
    red = decode(save("a.jpg", Image.new("CMYK", (8, 8), (0, 255, 255, 0))))
    assert np.abs(red - np.array([255, 0, 0])).max() <= 2


def test_one_bit_is_black_and_white(save):
    assert decode(save("a.png", np.array([[True, False]]))).tolist() == [[255, 0]]


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_exif_rotation_is_applied(save, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert np.array_equal(decode(save(f"a.{suffix}", COLOURS, exif=exif)), np.rot90(COLOURS, -1))


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [12_500, 100_000])
def test_an_absurd_size_is_refused_on_the_header(save, side):
    path = save("a.png")
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    with pytest.raises(Unusable, match="the limit is 150,000,000 pixels"):
        decode(path)


@pytest.mark.parametrize(("kept", "cause"), [(0, "no image in a known format"), (100, "truncated")])
def test_a_damaged_file_says_why(save, kept, cause):
    path = save("a.png")
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(Unusable, match=cause):
        decode(path)


def test_grey_is_pillows():
    assert np.array_equal(as_grey(COLOURS), Image.fromarray(COLOURS).convert("L"))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0.0, 1.0], [0, 65535]),
        ([0.0, 16.0], [0, 16]),
        ([0, 1], [0, 1]),
        ([0, 300], [0, 300]),
        ([False, True], [0, 255]),
    ],
)
def test_the_range_of_an_array_tells_its_depth(values, expected):
    assert image_dataset(np.array([[values]])).images.image(0).tolist() == [expected]


@pytest.mark.parametrize("mode", ["L", "1", "P", "RGB", "RGBA", "LA", "CMYK", "I;16", "I", "F"])
def test_an_image_decoded_in_bands_is_the_one_decoded_whole(save, monkeypatch, mode):
    """Only the last band is bright, so the others alone would take another white."""
    values = np.random.default_rng(0).random((11, 7, 4))
    deep = {"I;16": np.uint16, "I": np.int32, "F": np.float32}.get(mode)
    grey = values[..., 0] * np.r_[[1] * 10, 900][:, None]
    image = Image.fromarray(grey.astype(deep)) if deep else Image.fromarray(np.uint8(values * 255)).convert(mode)
    whole = decode(path := save("image.png" if mode == "P" else "image.tif", image))
    monkeypatch.setattr("demur.data.images.decoding._BAND_PIXELS", 21)
    np.testing.assert_array_equal(decode(path), whole, strict=True)
