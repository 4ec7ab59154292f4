"""`glcm` beside mahotas, and sliding histograms of a large window beside those of a small one.

`python -m tests.benchmarks.textures` maps images of 10,000 × 10,000 and prints the memory that it took.
"""

import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np

import demur
from tests.benchmarks.harness import Race, benchmark, same

SPEC = Path(__file__).parents[2] / "specs/textures.policy"


@benchmark
def textures():
    from skimage import data

    photographs = np.array([data.brick(), data.grass(), data.gravel()])
    tiles = photographs.reshape(3, 16, 32, 16, 32).swapaxes(2, 3).reshape(-1, 32, 32)
    tiles = tiles[np.random.default_rng(0).integers(len(tiles), size=10_000)]
    yield _glcm(tiles, 256, 100)
    yield _glcm(tiles, 32, 10)
    yield _sliding(np.tile(photographs[2], 20))


def _glcm(tiles, levels, target):
    """At distance 1, as at 2 the two round a diagonal differently. mahotas gives 13 features, five of them ours."""
    from mahotas.features import haralick

    quantised = tiles[:200] // (256 // levels)

    def check(ours, theirs):
        same(ours[:, [0, 1, 2, 3, 5]], np.array(theirs)[:, [4, 1, 8, 2, 0]] * [1, 1, np.log(2), 1, 1])

    return Race(
        f"`glcm` of 32 × 32 tiles, {levels} levels",
        "mahotas `haralick`",
        target,
        lambda: demur.extract(f"glcm with distance=1, levels={levels}", tiles),
        lambda: [haralick(tile, return_mean=True) for tile in quantised],
        len(tiles),
        len(quantised),
        check,
    )


def _sliding(image, down=30, across=10_000):
    """Each side decides on a window at every pixel, so a ratio of 1 means that its size costs nothing."""

    def mapping(size):
        text = f"data builtin textures then tiles {size}\nfeatures histogram\nevidence closest_histogram\n"
        model = demur.fit(text + "policy plain = argmax betP")
        return lambda: model.apply(image[: down + size - 1, : across + size - 1], step=1)

    def check(ours, theirs):
        assert len(ours) == len(theirs) == down * across

    work, peer = "Sliding histograms, windows of 128 × 128", "the same, windows of 8 × 8"
    return Race(work, peer, 0.9, mapping(128), mapping(8), down * across, down * across, check)


def _prepare(folder):
    from PIL import Image
    from skimage import data

    warnings.simplefilter("ignore", demur.DemurWarning)
    demur.fit(SPEC, "map").save(folder / "model.demur")
    grey = np.tile(np.hstack([data.brick(), data.grass(), data.gravel()]), (20, 7))[:10_000, :10_000]
    for name, pixels in (("8-bit", grey), ("16-bit", grey * np.uint16(257)), ("colour", np.dstack([grey] * 3))):
        Image.fromarray(pixels).save(folder / f"{name}.png", compress_level=1)


def large_maps():
    """The images are made in another process, as a child's peak starts at its parent's size."""
    print("| Image | Peak memory, MB | CPU seconds |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "tests.benchmarks.textures", folder], check=True)
        for image in sorted(Path(folder).glob("*.png")):
            command = ["demur", "apply", "model.demur", image, "--map", "maps", "--out", "tiles.csv"]
            _, status, usage = os.wait4(subprocess.Popen([sys.executable, "-m", *command], cwd=folder).pid, 0)
            assert status == 0
            print(f"| {image.stem} | {usage.ru_maxrss * 1024 / 1e6:.0f} | {usage.ru_utime + usage.ru_stime:.0f} |")


if __name__ == "__main__":
    _prepare(Path(sys.argv[1])) if sys.argv[1:] else large_maps()
