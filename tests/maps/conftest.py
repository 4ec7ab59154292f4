import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def save(tmp_path):
    """Writes an array as an image under the test's folder."""

    def write(name, pixels):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.asarray(pixels).clip(0, 255).round().astype(np.uint8)).save(path)
        return path

    return write


@pytest.fixture
def masked(save):
    """Six images of 16 × 48 with masks: a tile of 16 that is dark, one that is half of each, and one that is light."""
    random, mask = np.random.default_rng(0), np.tile(np.repeat([0, 255], 24), (16, 1))
    for number in range(6):
        save(f"images/{number}.png", random.normal(60 + mask / 2, 5))
        save(f"masks/{number}.png", mask)
    return 'data images "images" with masks="masks", legend={0: dark, 255: light} then tiles 16\n'
