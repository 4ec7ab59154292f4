"""Images brought to the size that a feature works at."""

from typing import Any

from numpy.typing import NDArray


def resized(image: NDArray[Any], height: int, width: int) -> NDArray[Any]:
    """A pixel of a smaller image is the mean of the area that it covers, so that fine patterns do not alias."""
    if image.shape[:2] == (height, width):
        return image
    import cv2

    shrinks = height <= image.shape[0] or width <= image.shape[1]
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def at_most(image: NDArray[Any], side: int) -> NDArray[Any]:
    """Of the same proportions, and never larger than it was."""
    factor = min(side / max(image.shape[:2]), 1)
    return resized(image, max(round(image.shape[0] * factor), 1), max(round(image.shape[1] * factor), 1))
