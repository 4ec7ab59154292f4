"""The frozen models of tiles and scans, with the image that they decide on. `tests.shipping.freeze` writes them."""

import numpy as np
from PIL import Image
from skimage import data

import demur

STUDIES = {
    "textures": """
features texture = glcm with levels=64, black=10, white=240
features grey = moments
features waves = spectrum with bands=4, sectors=2
evidence logistic using texture + grey + waves
policy p = reject by novelty with rate=5%, method=mahalanobis then argmax betP over D^Θ with specificity 2..6, r=0.9
""",
    "threshold": "features moments with order=1\nevidence threshold\npolicy p = argmax betP",
    "closest_histogram": "features histogram\nevidence closest_histogram\npolicy p = argmax pl over 2^Θ with r=0.5",
    "wavelet_network": "evidence wavelet_network with window=8, psnr=30, patches=24\npolicy p = argmax betP",
    "words": """
features counted = hsv_words with words=6
features patterns = lbp
evidence svm using counted + patterns with kernel=chi2
policy p = argmax betP
""",
    "fisher": "features patch_words with words=2, encoding=fisher\nevidence logistic\npolicy p = argmax betP",
    "projections": """
features edges = hog then pca 5
features greys = pixels then pca 5 then lda
evidence logistic using edges + greys
policy p = argmax betP
""",
    "scan": """
features edges = gradients with size=17, cell=4
features shape = wavelets with window=8, count=20
evidence first = logistic using edges
evidence second = logistic using edges + shape
policy p = trisect by betP for brick using first with α=1, β=0.1
    then when boundary (trisect by betP for brick using second with α=0.5, β=0.5)
scan pyramid for brick with window=17, step=4, smallest=24, votes=0.6, margin=10%
""",
}


def fit(name):
    return demur.fit(f"data builtin textures then tiles 32 with step=24\n{STUDIES[name]}")


def decided(model, image):
    return model.apply(image).to_frame().select("x1", "y1", "outcome", "decision", "score")


def freeze_tiles(folder):
    folder.mkdir(exist_ok=True)
    if not (image := folder / "image.png").exists():
        parts = [photograph()[:56, :44] for photograph in (data.brick, data.grass, data.gravel)]
        Image.fromarray(np.hstack([*parts, np.zeros((56, 44), np.uint8)])).save(image)
    for name in STUDIES:
        if not (path := folder / f"{name}.demur").exists():
            (model := fit(name)).save(path)
            decided(model, image).write_csv(path.with_suffix(".csv"), float_precision=9)
