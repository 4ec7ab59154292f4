"""From rows to feature views. Importing this package registers the built-in extractors."""

from demur.features import columns, glcm, gradients, histogram, hog, lbp, moments, pixels, spectrum, wavelets, words

__all__ = [
    "columns",
    "glcm",
    "gradients",
    "histogram",
    "hog",
    "lbp",
    "moments",
    "pixels",
    "spectrum",
    "wavelets",
    "words",
]
