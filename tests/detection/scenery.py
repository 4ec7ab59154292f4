"""Scenes made of scikit-image's faces on its textures. No face or background is both trained and tested on."""

import numpy as np
from PIL import Image
from skimage import data

from demur.data.images.faces import faces

CASCADE = """features edges = gradients with size=19
features shape = wavelets with count=40
evidence linear = logistic using edges with C=0.1
evidence machine = svm using edges + shape with scale=none
policy cascade = trisect by betP for face using linear with α=1, β=0.1
    then when boundary (trisect by betP for face using machine with α=0.5, β=0.5)
"""
PATCHES = faces()[1].values


def scene(number, sides=(24, 44)):
    """An image, and its true boxes."""
    random, boxes = np.random.default_rng(number), []
    image = (data.gravel(), data.grass())[number % 2][400:500, 90 * number :][:, :130].copy()
    for place, side in enumerate(sides):
        left, top = 60 * place + random.integers(15), random.integers(100 - side)
        face = Image.fromarray(PATCHES[80 + 2 * number + place]).resize((side, side), Image.BICUBIC)
        image[top : top + side, left : left + side] = face
        boxes.append((left, top, left + side, top + side))
    return image, boxes


def write(folder):
    labels = np.repeat(["face", "nonface"], 100)
    kept = np.r_[:80, 100:200]
    np.savez(folder / "patches.npz", images=PATCHES[kept], labels=labels[kept])
    for name in ("backgrounds", "scenes"):
        (folder / name).mkdir()
    for name in ("gravel", "grass", "brick"):
        Image.fromarray(getattr(data, name)()[:160, :160]).save(folder / "backgrounds" / f"{name}.png")
    lines = ["file,x1,y1,x2,y2,label"]
    for number in range(4):
        image, boxes = scene(number)
        Image.fromarray(image).save(folder / "scenes" / f"{number}.png")
        lines += [f"{number}.png,{','.join(map(str, box))},face" for box in boxes]
    (folder / "boxes.csv").write_text("\n".join(lines))
