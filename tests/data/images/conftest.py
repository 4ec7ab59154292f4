import numpy as np
import pytest
from PIL import Image

import demur
from demur.data.loading import load
from demur.notes import collecting


@pytest.fixture
def save(tmp_path):
    """Writes an image under the test's folder: the given one, or noise around a grey level."""
    random = np.random.default_rng(0)

    def write(name, image=128, **options):
        if isinstance(image, int):
            image = random.integers(image - 20, image + 20, (12, 16), np.uint8)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(path, **options)
        return path

    return write


@pytest.fixture
def loaded(tmp_path):
    """The classes, the dataset and the notes of a `data images` statement."""

    def read(statement):
        with collecting() as notes:
            result = load(demur.parse(f"data images {statement}\n"), tmp_path)
        return result.classes, result.datasets["all"], "\n".join([*notes, *result.notes])

    return read
