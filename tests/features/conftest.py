import numpy as np
import pytest


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DEMUR_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("DEMUR_CACHE_MB", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def striped():
    """Noisy images whose class sets their hue and the width of their stripes, and their labels."""

    def draw(classes, each, side=24):
        random, labels = np.random.default_rng(0), np.repeat(np.arange(classes), each)
        colours = np.random.default_rng(1).integers(40, 216, (classes, 3))[labels]
        stripes = 30 * np.sin(np.arange(side) / (0.6 + labels[:, None] % 3) + random.uniform(0, 6, (len(labels), 1)))
        images = colours[:, None, None] + stripes[:, None, :, None] + random.normal(0, 3, (len(labels), side, side, 3))
        return images.clip(0, 255).astype(np.uint8), labels

    return draw


@pytest.fixture
def calls(monkeypatch):
    """Records the arguments of each call of a function."""

    def watch(owner, name):
        seen, original = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: seen.append(arguments) or original(*arguments))
        return seen

    return watch
