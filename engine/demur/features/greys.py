"""What the features of grey levels share."""

from abc import abstractmethod
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from demur.arrays import Floats
from demur.data.images import Pixels, Unusable, as_grey
from demur.features.base import Spec
from demur.features.image_viewer import Described, ImageViewer


@lru_cache(maxsize=16)
def steps_of_grey(depth: np.dtype[Any], steps: int, black: int, white: int | None) -> NDArray[np.uint16]:
    """The step of each value that a pixel can have. It is the same for every image: none is stretched by itself."""
    values = np.arange(np.iinfo(depth).max + 1)
    span = max((white or int(values[-1])) - black, 0)
    return np.asarray((values - black).clip(0, span) * steps // (span + 1), np.uint16)


class GreyViewer(ImageViewer[Spec]):
    """Works on whole stacks."""

    @abstractmethod
    def describe_greys(self, greys: Pixels) -> Floats:
        """Of rows × height × width. Raises `Unusable` for a size that it can make nothing of."""

    def describe(self, image: Pixels) -> NDArray[Any]:
        return np.asarray(self.describe_greys(as_grey(image)[None])[0])

    def describe_stack(self, images: Pixels) -> Described:
        try:
            return self.describe_greys(images if images.ndim == 3 else as_grey(images))
        except Unusable as fault:
            return [Unusable(str(fault))] * len(images)

    def require_side(self, greys: Pixels, least: int) -> None:
        if min(greys.shape[1:]) < least:
            size = f"{greys.shape[2]} × {greys.shape[1]}"
            raise Unusable(f"at {size} it is too small for this `{self.spec.op}`, which needs {least} a side")
