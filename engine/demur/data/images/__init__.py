"""Images from folders, files and arrays. They are addressed by row, and read only when asked for."""

from demur.data.images.opening import image_dataset
from demur.data.images.pixels import Pixels, Unusable, as_8_bit, as_grey, as_rgb, as_shares
from demur.data.images.sources import Batch, Images, map_runs

__all__ = [
    "Batch",
    "Images",
    "Pixels",
    "Unusable",
    "as_8_bit",
    "as_grey",
    "as_rgb",
    "as_shares",
    "image_dataset",
    "map_runs",
]
