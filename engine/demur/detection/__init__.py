"""Finds objects in whole images: a policy decides on every window of a pyramid, and overlapping windows are merged."""
