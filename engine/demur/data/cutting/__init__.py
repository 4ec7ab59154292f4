"""From labelled images to labelled squares. Importing this package registers `tiles` and `windows`."""

from demur.data.cutting import tiles, windows

__all__ = ["tiles", "windows"]
