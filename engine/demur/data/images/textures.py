"""`data builtin textures`: the photographs of brick, grass and gravel that ship inside scikit-image."""

import numpy as np

from demur.data.images.sources import Images, Stacked
from demur.data.tables import Table, as_table

_NAMES = ("brick", "grass", "gravel")
_SIDE, _PIECES = 128, 4


def textures() -> tuple[Table, Images]:
    """Each is cut into 16 images, so that folds can keep whole images apart."""
    from skimage import data

    whole = np.array([getattr(data, name)() for name in _NAMES])
    pieces = whole.reshape(-1, _PIECES, _SIDE, _PIECES, _SIDE).swapaxes(2, 3).reshape(-1, _SIDE, _SIDE)
    ids = [f"{name}-{place:02}" for name in _NAMES for place in range(_PIECES**2)]
    return as_table({"id": ids, "label": np.repeat(_NAMES, _PIECES**2)}, "textures"), Stacked(pieces, "textures")
