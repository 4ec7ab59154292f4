"""From rows to feature views. Importing this package registers the built-in extractors."""

from demur.features import columns, hog, lbp, pixels, words

__all__ = ["columns", "hog", "lbp", "pixels", "words"]
