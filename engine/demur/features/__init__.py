"""From rows to feature views. Importing this package registers the built-in extractors."""

from demur.features import columns, gradients, hog, lbp, pixels, wavelets, words

__all__ = ["columns", "gradients", "hog", "lbp", "pixels", "wavelets", "words"]
