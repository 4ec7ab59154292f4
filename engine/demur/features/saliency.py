"""The foreground of a photograph (Yang, Zhang, Lu, Ruan and Yang, "Saliency detection via graph-based manifold
ranking"), on SLIC superpixels (Achanta et al., "SLIC superpixels compared to state-of-the-art superpixel methods")."""

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Bools, Floats, Ints
from demur.data.images import Pixels
from demur.features.descriptors import as_lab
from demur.features.resizing import at_most

_SIDE = 128
_SUPERPIXELS = 200
_FALL_OFF = 10.0
"""1/σ²: how quickly an edge's weight falls with the difference in colour."""
_SMOOTHNESS = 0.99


def saliency(image: Pixels) -> NDArray[np.uint8]:
    """A small map from 0 to 255. Where nothing stands out, all of it is salient."""
    from skimage.segmentation import slic

    lab = as_lab(at_most(image, _SIDE))
    # `slic` scales its input to 0..1, and a compactness of 20 is meant for Lab units.
    labels = slic(lab, _SUPERPIXELS, 20 / max(float(np.ptp(lab)), 1), max_num_iter=5, convert2lab=False, start_label=0)
    sizes = np.bincount(labels.ravel())
    colours = np.column_stack([np.bincount(labels.ravel(), lab[..., band].ravel()) / sizes for band in range(3)])
    return np.asarray(np.rint(255 * rank_superpixels(labels, colours))[labels], np.uint8)


def rank_superpixels(labels: Ints, colours: Floats) -> Floats:
    """Ranks by likeness to each border, and then by likeness to what is unlike them all."""
    count = len(colours)
    borders = np.zeros((count, 4))
    for side, line in enumerate((labels[0], labels[-1], labels[:, 0], labels[:, -1])):
        borders[line, side] = 1
    linked = _links(labels, borders.sum(axis=1) > 0)
    gaps = np.linalg.norm(colours[:, None] - colours, axis=2)[linked]
    if not gaps.size or np.ptp(gaps) < 1e-3:
        return np.ones(count)
    weights = np.zeros((count, count))
    weights[linked] = np.exp(-_FALL_OFF * _stretched(gaps))
    affinity = np.linalg.inv(np.diag(weights.sum(axis=1)) - _SMOOTHNESS * weights)
    np.fill_diagonal(affinity, 0)  # Or a query would rank highest just for being one.
    unlike = (1 - _stretched(affinity @ borders)).prod(axis=1)
    return _stretched(affinity @ (unlike >= unlike.mean()))


def _links(labels: Ints, on_border: Bools) -> Bools:
    """Neighbours, their neighbours, and all the superpixels of the border with each other."""
    touching = np.eye(len(on_border), dtype=np.float32)
    for first, second in ((labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1])):
        touching[first, second] = touching[second, first] = 1
    linked: Bools = (touching @ touching > 0) | np.outer(on_border, on_border)
    np.fill_diagonal(linked, False)
    return linked


def _stretched(values: Floats) -> Floats:
    """Each column to 0..1; a constant one to 1."""
    return np.asarray(1 - (values.max(axis=0) - values) / np.maximum(np.ptp(values, axis=0), 1e-300))
