"""`features pixels`: the grey levels of the image, resized."""

from typing import Any

from numpy.typing import NDArray

from demur.data.images import Pixels, as_grey, as_shares
from demur.features.image_viewer import Described, ImageViewer
from demur.features.resizing import resized
from demur.registry import implements
from demur_dsl.operators import image_features as specs


@implements(specs.Pixels)
class PixelViewer(ImageViewer[specs.Pixels]):
    @property
    def width(self) -> int:
        return self.spec.size**2

    def describe(self, image: Pixels) -> NDArray[Any]:
        return resized(as_shares(as_grey(image)), self.spec.size, self.spec.size).ravel()

    def describe_stack(self, images: Pixels) -> Described:
        if images.shape[1:] == (self.spec.size, self.spec.size):
            return as_shares(images).reshape(len(images), -1)
        return super().describe_stack(images)
