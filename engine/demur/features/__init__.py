"""From rows to feature views. Importing this package registers the built-in extractors."""

from demur.features import columns, pixels

__all__ = ["columns", "pixels"]
