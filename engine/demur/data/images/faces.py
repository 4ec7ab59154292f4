"""`data builtin faces`: the 100 faces and 100 other patches that scikit-image took from Labeled Faces in the Wild
(Huang, Ramesh, Berg and Learned-Miller)."""

import numpy as np

from demur.data.images.sources import Images, Stacked
from demur.data.tables import Table, as_table


def faces() -> tuple[Table, Images]:
    from skimage.data import lfw_subset

    patches = np.rint(lfw_subset() * 255).astype(np.uint8)
    labels = np.repeat(["face", "nonface"], len(patches) // 2)
    return as_table({"id": np.arange(len(patches)), "label": labels}, "faces"), Stacked(patches, "faces")
